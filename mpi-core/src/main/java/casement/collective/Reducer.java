package casement.collective;

import casement.op.Operator;
import casement.op.Reduction;
import casement.type.Element;
import casement.type.Layout;
import casement.type.Packer;
import java.lang.foreign.MemorySegment;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Applies a reduction to packed data. Immutable. */
final class Reducer {

    /** How many pairs get their padding back at a time. A user's function sees all of its items in one call. */
    private static final long UNPACKED_ELEMENTS = 512;

    private final Reduction reduction;
    private final @Nullable Operator operator;
    private final Layout item;
    private final @Nullable Element element;

    Reducer(Reduction reduction) {
        this.reduction = reduction;
        operator = reduction.operator();
        // A predefined operator cares only for the elements, however the datatype groups and spreads them.
        element = operator == null ? null : reduction.layout().element();
        item = element == null ? reduction.layout() : Layout.of(element);
    }

    boolean applies(Reduction other) {
        return other.operator() == operator
                && (operator == null ? reduction.equals(other) : other.layout().element() == element);
    }

    /** The packed size of the items that a reduction cannot cut. */
    static long unit(Reduction reduction) {
        Element element = reduction.layout().element();
        return reduction.isPredefined() && element != null ? element.size() : Math.max(1, reduction.layout().size());
    }

    boolean runsUserCode() {
        return operator == null;
    }

    /** Whether data can be reduced as it arrives, in pieces whose size is a power of two, in a peer's memory. */
    boolean worksOnPieces() {
        return operator != null && item.isDense();
    }

    /** What ranks must agree on, in words. */
    String describe() {
        if (operator != null) {
            return operator.name().concat(" on ").concat(Objects.requireNonNull(element).name());
        }
        return (reduction.commutes() ? "a commutative" : "a non-commutative")
                + " user operator on items of "
                + item.size()
                + " bytes";
    }

    /** Sets {@code out} to {@code left op right}. It is one of the operands or apart from both. */
    void combine(
            MemorySegment left,
            long leftAt,
            MemorySegment right,
            long rightAt,
            MemorySegment out,
            long outAt,
            long bytes) {
        if (bytes == 0) {
            return;
        }
        if (item.isDense()) {
            combineItems(left, leftAt, right, rightAt, out, outAt, bytes);
            return;
        }
        long most = operator == null ? bytes : UNPACKED_ELEMENTS * item.size();
        for (long done = 0; done < bytes; done += most) {
            long part = Math.min(most, bytes - done);
            long count = part / item.size();
            MemorySegment leftItems = unpacked(left, leftAt + done, count);
            MemorySegment rightItems = unpacked(right, rightAt + done, count);
            combineItems(leftItems, 0, rightItems, 0, rightItems, 0, part);
            Packer.copy(rightItems, 0, count, item, out, outAt + done, part, Layout.BYTES);
        }
    }

    private void combineItems(
            MemorySegment left,
            long leftAt,
            MemorySegment right,
            long rightAt,
            MemorySegment out,
            long outAt,
            long bytes) {
        if (operator != null && element != null) {
            operator.combine(element, left, leftAt, right, rightAt, out, outAt, bytes / element.size());
        } else {
            reduction.combine(left, leftAt, right, rightAt, out, outAt, bytes / item.size());
        }
    }

    private MemorySegment unpacked(MemorySegment packed, long at, long count) {
        long end = Math.max(item.spanEnd(count), count * item.extent());
        MemorySegment items = MemorySegment.ofArray(new long[Math.toIntExact(Math.ceilDiv(end, Long.BYTES))]);
        Packer.copy(packed, at, item.bytes(count), Layout.BYTES, items, 0, count, item);
        return items;
    }
}
