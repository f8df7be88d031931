package casement.collective;

import casement.collective.schedule.Blocks;
import casement.collective.schedule.Shape;
import casement.error.ErrorClass;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;

/**
 * What all ranks must agree on in one collective call.
 *
 * @param call the name of the public method, with any arguments that must be equal besides these
 * @param root the root, or {@link Shape#NO_ROOT}
 * @param bytes the size of the data, or {@link #VARYING}
 * @param shares a digest of the ranks' shares where they differ and all know them, else 0
 * @param operator the reduction in words, or empty
 */
record Signature(String call, int root, long bytes, long shares, String operator) {
    /** The size in a call in which ranks do not know each other's sizes. Those are checked message by message. */
    static final long VARYING = -1;

    /** Keeps a whole history within the shortest frame that a link may have. */
    private static final int LONGEST_CALL = 120;

    static Signature of(String call, Shape shape, String operator) {
        return switch (shape.pattern) {
            case GATHER_VARYING, SCATTER_VARYING, ALL_TO_ALL_VARYING, NEIGHBOUR_ALL_GATHER, NEIGHBOUR_ALL_TO_ALL ->
                    new Signature(call, shape.root, VARYING, 0, operator);
            case ALL_GATHER_VARYING -> withShares(call, shape.received, operator);
            case REDUCE_SCATTER -> withShares(call, shape.sent, operator);
            default -> new Signature(call, shape.root, shape.bytes, 0, operator);
        };
    }

    private static Signature withShares(String call, Blocks blocks, String operator) {
        long digest = 0;
        for (int i = 0; i < blocks.count(); i++) {
            digest = History.mix(digest, blocks.length(i));
        }
        return new Signature(call, Shape.NO_ROOT, blocks.total(), digest, operator);
    }

    static Signature readFrom(DataInput in) throws IOException {
        return new Signature(in.readUTF(), in.readInt(), in.readLong(), in.readLong(), in.readUTF());
    }

    void writeTo(DataOutput out) throws IOException {
        out.writeUTF(call.substring(0, Math.min(call.length(), LONGEST_CALL)));
        out.writeInt(root);
        out.writeLong(bytes);
        out.writeLong(shares);
        out.writeUTF(operator);
    }

    boolean isFinalize() {
        return call.equals(Collectives.FINALIZE);
    }

    /** A hash that is the same in every process. */
    long digest() {
        long names = History.mix(History.mix(0, call.hashCode()), operator.hashCode());
        return History.mix(History.mix(History.mix(names, root), bytes), shares);
    }

    /** The class of the error for ranks that made this call and a different one. */
    ErrorClass errorAgainst(Signature other) {
        if (!call.equals(other.call)) {
            return ErrorClass.OTHER;
        }
        if (root != other.root) {
            return ErrorClass.ROOT;
        }
        return operator.equals(other.operator) ? ErrorClass.TRUNCATE : ErrorClass.OP;
    }

    /**
     * Says what sets this call apart from a different one. If that is the name, the rest is left out: in a call such as
     * {@code Win.allocate} it describes the library's own exchange, and would pass for the program's arguments.
     */
    String describeAgainst(Signature other) {
        return call.equals(other.call) ? toString() : call;
    }

    @Override
    public String toString() {
        return call
                + (root == Shape.NO_ROOT ? "" : " with root " + root)
                + (bytes <= 0 ? "" : " for " + bytes + " bytes")
                + (shares == 0 ? "" : " in shares whose sizes have the digest " + Integer.toHexString((int) shares))
                + (operator.isEmpty() ? "" : " using " + operator);
    }
}
