package casement.launcher.job;

import casement.launcher.agent.Protocol.Stage;
import java.util.BitSet;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Decides from what the ranks do whether the job has failed, why, and when to stop it. The first cause stands. */
final class Verdict {
    /** How long the report of a vanished peer waits for that peer's own, better, explanation. */
    private static final long HEARSAY_NS = TimeUnit.MILLISECONDS.toNanos(700);

    /** When one rank exits early the others are often about to, and rank 0 to say why. */
    private static final long EXIT_GRACE_NS = TimeUnit.MILLISECONDS.toNanos(200);

    /** After {@code Finalize} nobody waits for the failed rank, so the others get longer to end by themselves. */
    private static final long FINALIZED_GRACE_NS = TimeUnit.SECONDS.toNanos(1);

    private static final int SIGNAL_BASE = 128;

    /** The signals whose numbers are the same on every Unix. */
    private static final Map<Integer, String> SIGNALS =
            Map.of(1, "SIGHUP", 2, "SIGINT", 6, "SIGABRT", 9, "SIGKILL", 11, "SIGSEGV", 13, "SIGPIPE", 15, "SIGTERM");

    private enum Kind {
        /** Told by a rank that only saw the effect. */
        HEARSAY,
        /** A status that the program chose after {@code Finalize}; it needs no comment unless ranks are stopped. */
        OWN_STATUS,
        FAILURE
    }

    private record Cause(Kind kind, int status, String message, long stopAt) {}

    private final IntFunction<String> hostOfRank;
    private final BitSet exitedWithoutInit = new BitSet();
    private boolean anyJoined;
    private boolean stopped;
    private @Nullable Cause cause;

    Verdict(IntFunction<String> hostOfRank) {
        this.hostOfRank = hostOfRank;
    }

    void joined() {
        anyJoined = true;
        checkAllJoin();
    }

    void exited(int rank, int status, Stage stage) {
        if (stopped) {
            return;
        }
        String signal = SIGNALS.get(status - SIGNAL_BASE);
        if (signal != null) {
            record(
                    Kind.FAILURE,
                    status,
                    blame(rank, "killed by signal " + (status - SIGNAL_BASE) + " (" + signal + ")"),
                    0);
        } else if (stage == Stage.INITIALIZED) {
            String how = "exited with status " + status + " without calling MPI.Finalize";
            record(Kind.FAILURE, status == 0 ? 1 : status, blame(rank, how), EXIT_GRACE_NS);
        } else if (status != 0 && stage == Stage.FINALIZED) {
            record(Kind.OWN_STATUS, status, blame(rank, "exited with status " + status), FINALIZED_GRACE_NS);
        } else if (status != 0) {
            record(Kind.FAILURE, status, blame(rank, "exited with status " + status), EXIT_GRACE_NS);
        } else if (stage == Stage.STARTED) {
            exitedWithoutInit.set(rank);
            checkAllJoin();
        }
    }

    void aborted(int rank, int status, boolean lostPeer, String text) {
        record(lostPeer ? Kind.HEARSAY : Kind.FAILURE, status, blame(rank, text), lostPeer ? HEARSAY_NS : 0);
    }

    /** Records a failure that is no rank's doing. */
    void fail(int status, String message) {
        record(Kind.FAILURE, status, message, 0);
    }

    /** Returns true, once, when the time has come to stop the ranks. What they do from then on is our doing. */
    boolean stopNow() {
        if (stopped || cause == null || System.nanoTime() - cause.stopAt() < 0) {
            return false;
        }
        stopped = true;
        return true;
    }

    boolean failed() {
        return cause != null;
    }

    int status() {
        return cause == null ? 0 : cause.status();
    }

    @Nullable String message() {
        return cause == null || (cause.kind() == Kind.OWN_STATUS && !stopped) ? null : cause.message();
    }

    private void checkAllJoin() {
        if (cause == null && anyJoined && !exitedWithoutInit.isEmpty()) {
            fail(
                    1,
                    blame(
                            exitedWithoutInit.nextSetBit(0),
                            "exited without calling MPI.Init, in which the others wait"));
        }
    }

    private void record(Kind kind, int status, String message, long graceNanos) {
        if (cause == null || (cause.kind() == Kind.HEARSAY && kind == Kind.FAILURE && !stopped)) {
            cause = new Cause(kind, status, message, System.nanoTime() + graceNanos);
        }
    }

    private String blame(int rank, String how) {
        return "rank " + rank + " on " + hostOfRank.apply(rank) + " failed: " + how;
    }
}
