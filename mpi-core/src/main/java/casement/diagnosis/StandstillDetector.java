package casement.diagnosis;

import casement.error.MpiError;
import casement.link.Activity;
import casement.link.Channel;
import casement.link.Engine;
import casement.link.Frame;
import casement.link.FrameHandler;
import casement.pmi.Bootstrap;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * Finds out that every rank is blocked with nothing in flight, under any launcher. One token goes round the ranks, from
 * rank 0. A rank keeps it until it is blocked itself, so it rests while any rank runs.
 *
 * <pre>
 * token: | 24 | calm: 1 | frames sent minus received: 8 | {@link Outlook}: 4 |
 * </pre>
 *
 * A round is calm if no rank has done anything since the token's last visit, and every frame sent has been received.
 * One calm round is not enough, because a store to shared memory is no frame: its reader may have looked just before.
 * But between two visits every waiter looks again, so after two calm rounds each has seen all that there will ever be.
 * None of this depends on how fast a rank or the network is. Every method needs the engine's lock.
 */
public final class StandstillDetector implements FrameHandler, Runnable {
    private static final int TOKEN = 24;
    private static final int TOKEN_LENGTH = 14;

    /** With two stalls, a whole pass of the engine and a look at the wait lie between them. */
    private static final int STALLS_PER_VISIT = 2;

    private static final int CALM_ROUNDS = 2;

    private final Engine engine;
    private final Activity activity;
    private final Bootstrap bootstrap;
    private final Witness witness;
    private final boolean multithreaded;
    private @Nullable Inquest inquest;

    private long versionSeen = -1;
    private long versionAtVisit = -1;
    private int calmRounds;

    // The token, while it is here.
    private boolean holding;
    private boolean calm = true;
    private long balance;
    private int outlook;

    /** @param multithreaded whether other threads may call MPI while one is blocked */
    public StandstillDetector(Engine engine, Bootstrap bootstrap, Witness witness, boolean multithreaded) {
        this.engine = engine;
        this.activity = engine.activity();
        this.bootstrap = bootstrap;
        this.witness = witness;
        this.multithreaded = multithreaded;
        this.holding = engine.rank() == 0;
    }

    /** During set-up: starts to watch. */
    public void install() {
        for (int kind = TOKEN; kind <= Inquest.LAST_KIND; kind++) {
            engine.register(kind, this);
        }
        activity.onStall(this);
    }

    /** A wait has stalled, or the token has come. */
    @Override
    public void run() {
        if (!activity.isIdle()) {
            return;
        }
        long version = activity.version();
        if (version != versionSeen) {
            versionSeen = version;
            activity.forgetStalls();
        } else if (holding && activity.allHaveStalled(STALLS_PER_VISIT)) {
            passToken();
        }
    }

    @Override
    public void onFrame(Channel from, Frame frame) {
        activity.probeReceived();
        byte[] bytes = frame.toArray(1);
        if (frame.kind() == TOKEN) {
            takeToken(ByteBuffer.wrap(bytes));
        } else {
            inquest().onFrame(from.rank(), frame.kind(), ByteBuffer.wrap(bytes));
        }
    }

    private void passToken() {
        Outlook own = Outlook.of(activity.blocked(), multithreaded, engine.departures().isLeaving());
        byte[] token =
                ByteBuffer.allocate(TOKEN_LENGTH)
                        .put((byte) TOKEN)
                        .put((byte) (calm && versionSeen == versionAtVisit ? 1 : 0))
                        .putLong(balance + activity.frameBalance())
                        .putInt(outlook | own.bits())
                        .array();
        try {
            activity.sendProbe((engine.rank() + 1) % engine.size(), token);
        } catch (MpiError noLink) {
            return; // The program has not needed that link, and must not fail for want of it.
        }
        holding = false;
        versionAtVisit = versionSeen;
        activity.forgetStalls();
    }

    private void takeToken(ByteBuffer token) {
        holding = true;
        calm = token.get() != 0;
        balance = token.getLong();
        outlook = token.getInt();
        if (engine.rank() == 0) {
            endRound();
        } else {
            run();
        }
    }

    private void endRound() {
        calmRounds = calm && balance == 0 ? calmRounds + 1 : 0;
        if (calmRounds == CALM_ROUNDS) {
            calmRounds = 0;
            inquest().open(new Outlook(outlook));
        }
        calm = true;
        balance = 0;
        // Both rounds count: a thread may store to a word that has had its last look, and end before the token comes.
        if (calmRounds == 0) {
            outlook = 0;
        }
    }

    private Inquest inquest() {
        if (inquest == null) {
            inquest = new Inquest(engine, bootstrap, witness);
        }
        return inquest;
    }
}
