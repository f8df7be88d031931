package casement.collective;

import casement.diagnosis.Ledger;
import casement.link.Engine;
import casement.message.Messenger;
import casement.pmi.Bootstrap;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.jspecify.annotations.Nullable;

/** What the collectives of all communicators in a process share. */
public final class CollectiveServices {
    final Engine engine;
    final Messenger messenger;
    final Bootstrap bootstrap;
    final ScratchPool pool = new ScratchPool();
    final Inquiries inquiries;

    // Guarded by the engine's lock.
    private final Map<Long, Circle> circles = new HashMap<>();
    private final ArrayDeque<Mailboxes> retired = new ArrayDeque<>();
    private @Nullable ExecutorService userFunctions;

    /** Registers the frame handlers, so it must run before the engine starts. */
    public CollectiveServices(Engine engine, Messenger messenger, Bootstrap bootstrap) {
        this.engine = engine;
        this.messenger = messenger;
        this.bootstrap = bootstrap;
        this.inquiries = new Inquiries(engine, this);
    }

    /** Gives back threads and memory, once no rank makes collective calls any more. Needs the engine's lock. */
    public void close() {
        if (userFunctions != null) {
            userFunctions.shutdown();
        }
        reclaim(retired.size());
        pool.close();
    }

    /** Says how far this rank has come on each communicator. Needs the engine's lock. */
    public void writeTo(Ledger ledger) {
        for (Circle circle : circles.values()) {
            ledger.reached(circle.meeting());
        }
    }

    void add(Circle circle) {
        circles.put(circle.id(), circle);
    }

    void remove(Circle circle) {
        circles.remove(circle.id());
    }

    @Nullable Circle circle(long id) {
        return circles.get(id);
    }

    /** Frees a communicator's mailboxes once its peers have read them, which a later call of this notices. */
    void retire(Mailboxes mailboxes) {
        retired.add(mailboxes);
        reclaim(2);
    }

    private void reclaim(int attempts) {
        for (int i = 0; i < attempts && !retired.isEmpty(); i++) {
            Mailboxes oldest = retired.remove();
            if (!oldest.tryFree()) {
                retired.add(oldest);
            }
        }
    }

    /** Runs a nonblocking call's user function, which may not run under the lock, and must not wait for the caller. */
    void runUserFunction(Runnable task) {
        if (userFunctions == null) {
            userFunctions =
                    Executors.newCachedThreadPool(Thread.ofPlatform().name("casement-user-op-", 0).daemon().factory());
        }
        userFunctions.execute(task);
    }
}
