package casement.collective;

import casement.error.MpiError;
import casement.link.Engine;
import casement.link.Wait;
import casement.link.Waiting;
import org.jspecify.annotations.Nullable;

/** Drives an execution to its end on the calling thread. It holds the engine's lock only for messages and to wait. */
final class Foreground implements Wait {
    /** Looks at the lanes between two passes of the engine: a microsecond or so, as a peer may need the engine. */
    private static final int SPINS = 48;

    /** Passes before the wait is left to the engine, which costs the peers an alert for each letter. */
    private static final int PASSES = 32;

    private final Circle circle;
    private final Engine engine;
    private final Execution execution;
    private @Nullable Stall stall;

    Foreground(Circle circle, Execution execution) {
        this.circle = circle;
        this.engine = circle.services.engine;
        this.execution = execution;
    }

    /** Runs the started execution, or throws why it cannot end. */
    void run(@Nullable Mailboxes mailboxes) {
        while (execution.nextRound()) {
            if (execution.hasMessages()) {
                post(mailboxes);
            }
            while (true) {
                execution.work(true);
                if (mailboxes != null) {
                    mailboxes.alertTouched();
                }
                if (execution.isRoundOver()) {
                    break;
                }
                if (mailboxes == null || execution.hasMessages() || engine.isCrowded() || !spin()) {
                    await(mailboxes);
                }
            }
        }
    }

    private void post(@Nullable Mailboxes mailboxes) {
        engine.lock();
        try {
            execution.post(null);
            execution.collect();
            if (execution.hasMessages() && !execution.canGoOn(true)) {
                awaitLocked(mailboxes);
            }
        } finally {
            engine.unlock();
        }
    }

    private boolean spin() {
        for (int pass = 0; pass < PASSES; pass++) {
            for (int spin = 0; spin < SPINS; spin++) {
                if (execution.canGoOn(false)) {
                    return true;
                }
                Thread.onSpinWait();
            }
            engine.lock();
            try {
                engine.progress();
            } finally {
                engine.unlock();
            }
        }
        return false;
    }

    private void await(@Nullable Mailboxes mailboxes) {
        engine.lock();
        try {
            awaitLocked(mailboxes);
        } finally {
            engine.unlock();
        }
    }

    private void awaitLocked(@Nullable Mailboxes mailboxes) {
        if (mailboxes == null) {
            engine.await(this);
        } else {
            mailboxes.setWaiting(true);
            engine.await(this);
            mailboxes.setWaiting(false);
        }
        MpiError failure = circle.failure();
        if (failure != null) {
            throw failure;
        }
        execution.collect();
    }

    @Override
    public boolean isOver() {
        return execution.canGoOn(true) || circle.failure() != null;
    }

    @Override
    public Waiting describe() {
        return stall().describe();
    }

    @Override
    public void stalled() {
        stall().investigate();
    }

    private Stall stall() {
        if (stall == null) {
            stall = new Stall(circle, execution);
        }
        return stall;
    }
}
