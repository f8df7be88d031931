package casement.window;

import casement.link.Wait;
import casement.link.Waiting;

/**
 * Holds back the error of a fence that has met a {@code close}. That {@code close} may be unwinding an exception, which
 * should be the one to end the job. The wait is over when every rank is blocked, since then no exception is on its way.
 */
final class Reprieve implements Wait {
    /** Half a minute, for a rank that catches the exception and then polls or computes without ever blocking. */
    private static final int MAX_STALLS = 120;

    private final WindowName window;
    private int stallsLeft = MAX_STALLS;

    Reprieve(WindowName window) {
        this.window = window;
    }

    @Override
    public boolean isOver() {
        return stallsLeft <= 0;
    }

    @Override
    public void stalled() {
        stallsLeft--;
    }

    @Override
    public Nature nature() {
        return Nature.REPRIEVE;
    }

    @Override
    public void giveUp(String report) {
        stallsLeft = 0;
    }

    @Override
    public Waiting describe() {
        return Waiting.on("the clean-up of a rank that called close on " + window.get() + " instead of fence");
    }
}
