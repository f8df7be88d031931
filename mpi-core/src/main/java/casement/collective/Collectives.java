package casement.collective;

import casement.error.ErrorClass;
import casement.error.MpiError;
import casement.group.RankSet;
import casement.link.Engine;
import casement.memory.Block;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * The collective calls of one communicator, which its ranks make one at a time and in the same order:
 *
 * {@snippet :
 * try (Turn turn = collectives.turn("Comm.bcast")) {
 *     turn.broadcast(buffer, count, layout, root).run();
 * }
 * }
 */
public final class Collectives {
    /**
     * The name of the calls that end a job. They wait for ranks that have entered {@code Finalize}, and nothing
     * follows.
     */
    public static final String FINALIZE = "MPI.Finalize";

    /** Mailboxes cost memory and an exchange, so a communicator gets them only once it has proved busy. */
    private static final int CALLS_BEFORE_MAILBOXES = 16;

    final Plans plans;
    private final Circle circle;
    private final Turn turn;
    private final AtomicBoolean busy = new AtomicBoolean();
    private final AtomicReference<@Nullable Call> spare = new AtomicReference<>();

    // For the thread whose turn it is.
    private @Nullable Call call;
    private @Nullable Mailboxes mailboxes;
    private int callsUntilMailboxes = CALLS_BEFORE_MAILBOXES;

    /** Opens the message context {@code id}. Needs the engine's lock. */
    public Collectives(CollectiveServices services, long id, RankSet ranks, String name) {
        circle = new Circle(services, id, ranks, name);
        plans = new Plans(circle);
        turn = new Turn(this, circle.rank(), circle.size());
    }

    /**
     * Begins a call.
     *
     * @param name what the call is to the user. Ranks that give different names get an error
     */
    public Turn turn(String name) {
        MpiError failure = circle.failure();
        if (failure != null) {
            circle.reportFailure();
            throw failure;
        }
        claim();
        return turn.named(name);
    }

    /** Sets what errors and hang reports call the communicator. */
    public void setName(String name) {
        circle.context.setName(name);
    }

    /** Whether a call on this rank has raised the error that has made all collective calls fail. */
    public boolean hasReportedFailure() {
        return circle.hasReportedFailure();
    }

    /** Gives everything back without waiting. Pending nonblocking calls still finish. */
    public void release() {
        claim();
        if (call != null) {
            call.release();
        }
        Engine engine = circle.services.engine;
        engine.lock();
        try {
            if (mailboxes != null) {
                circle.services.retire(mailboxes);
            }
            circle.release();
        } finally {
            engine.unlock();
        }
    }

    private void claim() {
        if (!busy.compareAndSet(false, true)) {
            throw ErrorClass.COMM.error(
                    "%s is in the middle of %s on this rank: threads that make collective calls at the same time need"
                            + " a communicator each, from dup()",
                    circle.name(), turn.name());
        }
    }

    void endTurn() {
        if (call != null) {
            call.clear();
        }
        busy.setRelease(false);
    }

    /** The object for the call whose turn it is. */
    Call call() {
        Call current = call;
        if (current == null) {
            Call recycled = spare.getAndSet(null);
            current = recycled != null ? recycled : new Call(this, circle);
            call = current;
        }
        return current;
    }

    /** The current call goes on in the background, so the next needs another object. */
    void replace() {
        call = null;
    }

    void recycle(Call ended) {
        spare.setRelease(ended);
    }

    /** The mailboxes for a blocking call, if there are any by now. All ranks set theirs up as part of the same call. */
    @Nullable Mailboxes mailboxes(int tag, int stamp) {
        if (callsUntilMailboxes > 0 && --callsUntilMailboxes == 0) {
            mailboxes = setUpMailboxes(tag, stamp);
        }
        return mailboxes;
    }

    private @Nullable Mailboxes setUpMailboxes(int tag, int stamp) {
        long[] blocks = new long[circle.placement().onThisNode().size()];
        if (blocks.length == 1) {
            return null;
        }
        Block block = Mailboxes.allocateBlock(circle);
        Call exchange = new Call(this, circle);
        try {
            long[] own = {block == null ? Mailboxes.NO_BLOCK : block.offset()};
            turn.allGatherOnNode(exchange, own, blocks).run(tag, stamp, null);
        } finally {
            exchange.release();
        }
        return block == null ? null : new Mailboxes(circle, block, blocks);
    }
}
