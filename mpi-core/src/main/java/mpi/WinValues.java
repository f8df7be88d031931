package mpi;

import casement.exposure.Action;
import casement.exposure.Opcode;
import casement.op.Operator;
import casement.type.Element;
import casement.window.Window;
import casement.window.WordWait;
import java.util.List;
import java.util.stream.Stream;

/** The calls of {@link Win} that work on one number, and need no buffers. */
abstract class WinValues extends WinTransfers {
    private static final Opcode ADD_LONG = Opcode.onNumbers(Action.FETCH, Element.LONG, Operator.SUM);
    private static final Opcode SWAP_LONG = Opcode.onNumbers(Action.COMPARE_AND_SWAP, Element.LONG, Operator.REPLACE);
    private static final Opcode READ_LONG = Opcode.onNumbers(Action.FETCH, Element.LONG, Operator.NO_OP);
    private static final Opcode WRITE_LONG = Opcode.onNumbers(Action.ACCUMULATE, Element.LONG, Operator.REPLACE);
    private static final Opcode INCREASE_LONG = Opcode.onNumbers(Action.ACCUMULATE, Element.LONG, Operator.SUM);
    private static final Opcode ADD_INT = Opcode.onNumbers(Action.FETCH, Element.INT, Operator.SUM);
    private static final Opcode SWAP_INT = Opcode.onNumbers(Action.COMPARE_AND_SWAP, Element.INT, Operator.REPLACE);
    private static final Opcode READ_INT = Opcode.onNumbers(Action.FETCH, Element.INT, Operator.NO_OP);
    private static final Opcode WRITE_INT = Opcode.onNumbers(Action.ACCUMULATE, Element.INT, Operator.REPLACE);
    private static final Opcode INCREASE_INT = Opcode.onNumbers(Action.ACCUMULATE, Element.INT, Operator.SUM);
    private static final Opcode ADD_DOUBLE = Opcode.onNumbers(Action.FETCH, Element.DOUBLE, Operator.SUM);
    private static final Opcode READ_DOUBLE = Opcode.onNumbers(Action.FETCH, Element.DOUBLE, Operator.NO_OP);
    private static final Opcode WRITE_DOUBLE = Opcode.onNumbers(Action.ACCUMULATE, Element.DOUBLE, Operator.REPLACE);
    private static final Opcode INCREASE_DOUBLE = Opcode.onNumbers(Action.ACCUMULATE, Element.DOUBLE, Operator.SUM);

    private record Condition(Comparison comparison) implements WordWait.Test {
        static final List<Condition> ALL = Stream.of(Comparison.values()).map(Condition::new).toList();

        @Override
        public boolean passes(long word, long value) {
            return comparison.holds(word, value);
        }

        @Override
        public String toString() {
            return comparison.name();
        }
    }

    WinValues(Window window, long declaredSize) {
        super(window, declaredSize);
    }

    /**
     * Adds to a {@code long} of a rank's window atomically, and returns the old value. Like all the one-value forms, it
     * needs an access epoch, is atomic and ordered with accumulates, and fails as {@link #accumulate} does. Like all
     * that return a value, it is complete on return; for {@code PROC_NULL} the value is 0.
     */
    public long fetchAndAdd(int rank, long disp, long delta) {
        try {
            return RmaCalls.fetchValue(this, ADD_LONG, rank, disp, delta, 0);
        } catch (RuntimeException e) {
            throw errors.raise("Win.fetchAndAdd", e);
        }
    }

    /** Sets a {@code long} of a rank's window atomically if it equals {@code expected}, and returns the old value. */
    public long compareAndSwap(int rank, long disp, long expected, long value) {
        try {
            return RmaCalls.fetchValue(this, SWAP_LONG, rank, disp, value, expected);
        } catch (RuntimeException e) {
            throw errors.raise("Win.compareAndSwap", e);
        }
    }

    /** Reads a {@code long} of a rank's window atomically. */
    public long getLong(int rank, long disp) {
        try {
            return RmaCalls.fetchValue(this, READ_LONG, rank, disp, 0, 0);
        } catch (RuntimeException e) {
            throw errors.raise("Win.getLong", e);
        }
    }

    /** Writes a {@code long} of a rank's window atomically. It has landed once the epoch is flushed or closed. */
    public void putLong(int rank, long disp, long value) {
        try {
            RmaCalls.updateValue(this, WRITE_LONG, rank, disp, value);
        } catch (RuntimeException e) {
            throw errors.raise("Win.putLong", e);
        }
    }

    /**
     * Adds to a {@code long} of a rank's window atomically, without waiting. It has landed once the epoch is flushed or
     * closed.
     */
    public void addLong(int rank, long disp, long delta) {
        try {
            RmaCalls.updateValue(this, INCREASE_LONG, rank, disp, delta);
        } catch (RuntimeException e) {
            throw errors.raise("Win.addLong", e);
        }
    }

    /** Does what {@link #fetchAndAdd} does, for an {@code int}. */
    public int fetchAndAddInt(int rank, long disp, int delta) {
        try {
            return (int) RmaCalls.fetchValue(this, ADD_INT, rank, disp, Integer.toUnsignedLong(delta), 0);
        } catch (RuntimeException e) {
            throw errors.raise("Win.fetchAndAddInt", e);
        }
    }

    /** Sets an {@code int} of a rank's window atomically if it equals {@code expected}, and returns the old value. */
    public int compareAndSwapInt(int rank, long disp, int expected, int value) {
        try {
            return (int)
                    RmaCalls.fetchValue(
                            this,
                            SWAP_INT,
                            rank,
                            disp,
                            Integer.toUnsignedLong(value),
                            Integer.toUnsignedLong(expected));
        } catch (RuntimeException e) {
            throw errors.raise("Win.compareAndSwapInt", e);
        }
    }

    /** Reads an {@code int} of a rank's window atomically. */
    public int getInt(int rank, long disp) {
        try {
            return (int) RmaCalls.fetchValue(this, READ_INT, rank, disp, 0, 0);
        } catch (RuntimeException e) {
            throw errors.raise("Win.getInt", e);
        }
    }

    /** Writes an {@code int} of a rank's window atomically. It has landed once the epoch is flushed or closed. */
    public void putInt(int rank, long disp, int value) {
        try {
            RmaCalls.updateValue(this, WRITE_INT, rank, disp, Integer.toUnsignedLong(value));
        } catch (RuntimeException e) {
            throw errors.raise("Win.putInt", e);
        }
    }

    /**
     * Adds to an {@code int} of a rank's window atomically, without waiting. It has landed once the epoch is flushed or
     * closed.
     */
    public void addInt(int rank, long disp, int delta) {
        try {
            RmaCalls.updateValue(this, INCREASE_INT, rank, disp, Integer.toUnsignedLong(delta));
        } catch (RuntimeException e) {
            throw errors.raise("Win.addInt", e);
        }
    }

    /** Does what {@link #fetchAndAdd} does, for a {@code double}. */
    public double fetchAndAddDouble(int rank, long disp, double delta) {
        try {
            return Double.longBitsToDouble(
                    RmaCalls.fetchValue(this, ADD_DOUBLE, rank, disp, Double.doubleToRawLongBits(delta), 0));
        } catch (RuntimeException e) {
            throw errors.raise("Win.fetchAndAddDouble", e);
        }
    }

    /** Reads a {@code double} of a rank's window atomically. */
    public double getDouble(int rank, long disp) {
        try {
            return Double.longBitsToDouble(RmaCalls.fetchValue(this, READ_DOUBLE, rank, disp, 0, 0));
        } catch (RuntimeException e) {
            throw errors.raise("Win.getDouble", e);
        }
    }

    /** Writes a {@code double} of a rank's window atomically. It has landed once the epoch is flushed or closed. */
    public void putDouble(int rank, long disp, double value) {
        try {
            RmaCalls.updateValue(this, WRITE_DOUBLE, rank, disp, Double.doubleToRawLongBits(value));
        } catch (RuntimeException e) {
            throw errors.raise("Win.putDouble", e);
        }
    }

    /**
     * Adds to a {@code double} of a rank's window atomically, without waiting. It has landed once the epoch is flushed
     * or closed.
     */
    public void addDouble(int rank, long disp, double delta) {
        try {
            RmaCalls.updateValue(this, INCREASE_DOUBLE, rank, disp, Double.doubleToRawLongBits(delta));
        } catch (RuntimeException e) {
            throw errors.raise("Win.addDouble", e);
        }
    }

    /**
     * Blocks until a {@code long} of this rank's own window compares with a value as asked, and returns it. It needs no
     * epoch. A {@link #putSignal} ends the wait at once, and any other update within a millisecond.
     *
     * @throws MPIException {@code ERR_DISP} or {@code ERR_RMA_RANGE} if the window has no such word
     */
    public long waitUntil(long disp, Comparison comparison, long value) {
        try {
            Window window = window();
            Condition condition = Condition.ALL.get(Arguments.present(comparison, "the comparison").ordinal());
            return window.waitUntil(disp, condition, value);
        } catch (RuntimeException e) {
            throw errors.raise("Win.waitUntil", e);
        }
    }
}
