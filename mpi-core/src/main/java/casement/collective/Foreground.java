package casement.collective;

import casement.error.MpiError;
import casement.link.Engine;
import casement.link.Wait;
import casement.link.Waiting;
import org.jspecify.annotations.Nullable;

/** Drives an execution to its end on the calling thread. It holds the engine's lock only for messages and to wait. */
final class Foreground implements Wait {
    /** Then the wait is left to the engine, which costs the peers an alert for each letter. */
    private static final int SPINS_BEFORE_WAIT = 8;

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
            for (int misses = 0; !work(mailboxes); ) {
                if (misses >= (engine.isCoreShared() ? 1 : SPINS_BEFORE_WAIT)
                        || execution.hasMessages()
                        || engine.isCrowded()) {
                    await(mailboxes);
                    misses = 0;
                } else if (execution.spinForLetter()) {
                    misses = 0;
                } else {
                    serveOthers();
                    misses++;
                }
            }
        }
    }

    /** Returns whether that has ended the round. */
    private boolean work(@Nullable Mailboxes mailboxes) {
        execution.work(true);
        if (mailboxes != null) {
            mailboxes.alertTouched();
        }
        return execution.isRoundOver();
    }

    private void post(@Nullable Mailboxes mailboxes) {
        engine.lock();
        try {
            circle.services.messenger.lookIfDue();
            execution.post(null);
            execution.collect();
            if (execution.hasMessages() && !execution.canGoOn(true)) {
                awaitLocked(mailboxes);
            }
        } finally {
            engine.unlock();
        }
    }

    /** The awaited rank may itself be waiting for this one's engine. */
    private void serveOthers() {
        engine.lock();
        try {
            engine.progress();
        } finally {
            engine.unlock();
        }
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
        MpiError.throwIfAny(circle.failure());
        execution.collect();
    }

    @Override
    public boolean isOver() {
        return execution.canGoOn(true) || circle.failure() != null;
    }

    @Override
    public boolean isAnnounced() {
        return !execution.hasLetterToSend();
    }

    @Override
    public Waiting describe() {
        return stall().describe().in(circle.meeting());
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
