package casement.window;

import casement.link.Engine;
import casement.link.Wait;

/** Blocking from code that does not otherwise need the engine's lock. */
final class Waits {
    private Waits() {}

    static void await(Engine engine, Wait wait) {
        engine.lock();
        try {
            engine.await(wait);
        } finally {
            engine.unlock();
        }
    }

    /** Makes one pass of progress, for a call that is polled. */
    static void poll(Engine engine) {
        engine.lock();
        try {
            engine.progress();
        } finally {
            engine.unlock();
        }
    }
}
