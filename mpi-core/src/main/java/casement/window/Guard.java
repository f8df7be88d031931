package casement.window;

import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** A lock that costs nothing in a program whose threads never call MPI at the same time. */
class Guard {
    private final @Nullable ReentrantLock lock;

    Guard(boolean multithreaded) {
        this.lock = multithreaded ? new ReentrantLock() : null;
    }

    final void enter() {
        if (lock != null) {
            lock.lock();
        }
    }

    final void exit() {
        if (lock != null) {
            lock.unlock();
        }
    }

    final boolean isShared() {
        return lock != null;
    }
}
