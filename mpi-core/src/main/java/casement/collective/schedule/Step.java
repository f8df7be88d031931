package casement.collective.schedule;

/**
 * One action of a schedule. Places are {@link Address}es.
 *
 * @param action what to do
 * @param peer the other rank, or {@link #NONE} for a local step
 * @param bytes how much data the step handles
 * @param from what a send or copy reads; where a receive may put the peer's data; a local reduction's other operand
 * @param own the operand that this rank brings to a reduction
 * @param to what the step writes
 * @param ownIsLeft whether {@code own} stands for lower ranks than the other operand does
 * @param after the step of the same round that must finish first, or {@link #NONE}
 */
public record Step(Action action, int peer, long bytes, long from, long own, long to, boolean ownIsLeft, int after) {
    /** No rank, or no step. */
    public static final int NONE = -1;

    /** The kinds of step. */
    public enum Action {
        SEND,
        RECEIVE,
        RECEIVE_AND_REDUCE,
        COPY,
        REDUCE
    }
}
