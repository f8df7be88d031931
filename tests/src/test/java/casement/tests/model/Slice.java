package casement.tests.model;

import casement.tests.conformance.Model;
import casement.tests.conformance.Model.Operator;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Stream;

/** Consecutive elements of one type in an {@link Area}, and the use that one round makes of them. */
final class Slice {
    enum Use {
        /** One thread of one rank does anything, in an order that accumulates and flushes define. */
        PRIVATE,
        /** Everybody reads. */
        READ,
        /** Everybody accumulates with one operator, whose result does not depend on the order. */
        COMBINED,
        /** Everybody adds 1 to the first element and fetches. Who gets which value is open, but each comes once. */
        COUNTER,
        /** Two longs that are equal except under an exclusive lock. */
        LEDGER
    }

    /** What a private slice's operations since the last flush have done. */
    enum Pending {
        NOTHING,
        PUT,
        GET,
        ATOMIC
    }

    final Area area;
    final int offset;
    final int elements;
    final Model element;
    final Use use;
    final Operator combiner;

    /** Picks the rank and the thread that a private slice belongs to. */
    final int tenant;

    Pending pending = Pending.NOTHING;
    private boolean touched;

    Slice(Area area, int offset, int elements, Model element, Use use, SplittableRandom random) {
        this.area = area;
        this.offset = offset;
        this.elements = elements;
        this.element = element;
        this.use = use;
        this.tenant = random.nextInt(1 << 20);
        List<Operator> commuting =
                operators().stream()
                        .filter(operator -> operator != Operator.REPLACE && operator != Operator.NO_OP)
                        .filter(operator -> operator != Operator.PROD || element.isInteger())
                        .toList();
        // A sum shows every lost update, where most operators hide nearly all.
        boolean sums = element.accepts(Operator.SUM) && random.nextBoolean();
        combiner = sums ? Operator.SUM : commuting.get(random.nextInt(commuting.size()));
    }

    /**
     * An operator that a private slice's next accumulate may use. Only a first product of floats is sure to be exact.
     */
    Operator anyOperator(SplittableRandom random, boolean fetches) {
        List<Operator> legal =
                operators().stream()
                        .filter(operator -> fetches || operator != Operator.NO_OP)
                        .filter(operator -> operator != Operator.PROD || element.isInteger() || !touched)
                        .toList();
        return legal.get(random.nextInt(legal.size()));
    }

    /** Random elements: any bits for integers, and for the others values on which the model is exact. */
    byte[] values(SplittableRandom random, int count) {
        if (!element.isInteger()) {
            return element.sample(random.nextLong(), count);
        }
        byte[] bytes = new byte[count * element.extent()];
        random.nextBytes(bytes);
        return bytes;
    }

    /** The owner's plain store before the round, in the model and for real. */
    void store(byte[] bytes) {
        System.arraycopy(bytes, 0, area.expected, offset, bytes.length);
        if (area.memory != null) {
            MemorySegment.copy(MemorySegment.ofArray(bytes), 0, area.memory, offset, bytes.length);
        }
    }

    /** Applies an operation to the model, and returns the old elements. */
    byte[] apply(Operator operator, int first, Shape shape, byte[] operands) {
        MemorySegment model = MemorySegment.ofArray(area.expected).asSlice(offsetOf(first));
        byte[] old = shape.gather(model);
        shape.scatter(element.apply(operator, old, operands), model);
        touched = true;
        return old;
    }

    /** A random element that a displacement can name, and that has {@code room} elements from it on. */
    int pick(SplittableRandom random, int room) {
        int step = Math.max(1, area.unit / element.extent());
        return random.nextInt(elements - room + 1) / step * step;
    }

    long displacement(int index) {
        return area.displacement(offsetOf(index));
    }

    private int offsetOf(int index) {
        return offset + index * element.extent();
    }

    private List<Operator> operators() {
        return Stream.of(Operator.values()).filter(element::accepts).toList();
    }

    @Override
    public String toString() {
        return use + " slice of " + elements + " " + element + " at " + offset + " of " + area;
    }
}
