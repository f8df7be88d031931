package casement.osc;

import casement.error.ErrorClass;
import casement.exposure.Action;
import casement.exposure.Opcode;
import casement.memory.Buffers;
import casement.op.Operator;
import casement.type.Element;
import casement.type.Layout;
import casement.type.Packer;
import casement.type.RunCursor;
import casement.type.TypedBuffer;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * A checked operation of any size and layout, as a stream of {@link #bytes()} bytes. The stream is the target's data in
 * the order of {@link #runs()}, and equally the packed data of {@link #operands()} and of {@link #results()}. For an
 * accumulate both of those are dense, and hold whole elements with their padding.
 */
public final class Access {
    /**
     * The update that {@code putSignal} makes once the data has landed, and not if it fails.
     *
     * @param opcode of the action {@link Action#SIGNAL}
     */
    public record Signal(Opcode opcode, long position, long value) {}

    private final Opcode opcode;
    private final long position;
    private final long count;
    private final Layout layout;
    private final @Nullable TypedBuffer operands;
    private final long bytes;
    private @Nullable TypedBuffer results;
    private @Nullable Delivery delivery;
    private @Nullable Signal signal;

    /**
     * Describes {@code count} items of {@code layout} at the target, of which the first has its origin at
     * {@code position}.
     */
    public Access(
            Opcode opcode,
            long position,
            long count,
            Layout layout,
            @Nullable TypedBuffer origin,
            @Nullable TypedBuffer result) {
        this.opcode = opcode;
        this.position = position;
        this.count = count;
        this.layout = layout;
        boolean atomic = opcode.isAtomic();
        operands = origin == null || !atomic || isStream(origin.layout()) ? origin : stagedCopy(origin);
        bytes = result == null && operands != null ? operands.bytes() : streamBytes(layout.bytes(count));
        results = result;
        if (result != null && (result.flags() != null || (atomic && !isStream(result.layout())))) {
            stage(result);
        }
    }

    /** The operation for the stream's bytes from {@code done} on. Past the last operand, a fetch only reads. */
    public Opcode opcodeAt(long done) {
        boolean spent = operands != null && done >= operands.bytes();
        return spent ? Opcode.of(Action.FETCH, opcode.element(), Operator.NO_OP) : opcode;
    }

    /** How many bytes from {@code done} on have the same {@link #opcodeAt}. */
    public long stretchAt(long done) {
        return (operands != null && done < operands.bytes() ? operands.bytes() : bytes) - done;
    }

    /** The position to which the offsets of {@link #runs()} are added. */
    public long position() {
        return position;
    }

    /** The position of the lowest byte that the target's items have. All of the span must be in one region. */
    public long spanStart() {
        return position + layout.spanStart(count);
    }

    /** The distance from {@link #spanStart} to just past the highest byte of the target's items. */
    public long spanLength() {
        return layout.spanEnd(count) - layout.spanStart(count);
    }

    /** The length of the stream. */
    public long bytes() {
        return bytes;
    }

    /** Whether the stream lies at the target as one run of bytes from {@link #position()}. */
    public boolean isDense() {
        return isStream(layout);
    }

    /** A new cursor over the target's items. The stream may end before it does. */
    public RunCursor runs() {
        return opcode.isAtomic() ? layout.elementRuns(count) : layout.runs(count);
    }

    /** The origin's data, if the operation has any. It may be confined to the calling thread. */
    public @Nullable TypedBuffer operands() {
        return operands;
    }

    /** Where the old data goes, if the operation returns any. */
    public @Nullable TypedBuffer results() {
        return results;
    }

    /** What must be done once {@link #results()} is filled, if that is not the user's own memory. */
    public @Nullable Delivery delivery() {
        return delivery;
    }

    /** Makes {@link #results()} memory that any thread may write. */
    public void unconfineResults() {
        if (results != null && Buffers.isConfined(results.memory())) {
            stage(results);
        }
    }

    /** The signal that follows the data, if this is a {@code putSignal}. */
    public @Nullable Signal signal() {
        return signal;
    }

    /** Makes this a {@code putSignal}. The library does so before it submits the access. */
    public void setSignal(Signal signal) {
        this.signal = signal;
    }

    /** Resizing can make a dense layout of padded pairs, which then lie closer together than in the stream. */
    private boolean isStream(Layout items) {
        return items.isDense() && opcode.element().size() == opcode.element().extent();
    }

    private long streamBytes(long dataBytes) {
        Element element = opcode.element();
        return dataBytes / element.size() * element.extent();
    }

    private void stage(TypedBuffer result) {
        results = rawBytes(bytes);
        delivery = new Delivery(asElements(results), result);
    }

    private TypedBuffer stagedCopy(TypedBuffer origin) {
        TypedBuffer staged = rawBytes(streamBytes(origin.bytes()));
        Packer.copy(origin, asElements(staged));
        return staged;
    }

    private TypedBuffer asElements(TypedBuffer raw) {
        return new TypedBuffer(raw.memory(), raw.count() / opcode.element().extent(), Layout.of(opcode.element()));
    }

    private static TypedBuffer rawBytes(long bytes) {
        try {
            long[] storage = new long[Math.toIntExact(Math.ceilDiv(bytes, Long.BYTES))];
            return new TypedBuffer(MemorySegment.ofArray(storage), bytes, Layout.BYTES);
        } catch (OutOfMemoryError | ArithmeticException tooLarge) {
            throw ErrorClass.NO_MEM.error("the Java heap has no room to stage %d bytes: split the operation", bytes);
        }
    }
}
