package casement.op;

import casement.memory.RawAccess;
import casement.memory.SegmentKind;
import casement.memory.Template;
import casement.type.Element;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandles;
import java.nio.ByteOrder;
import jdk.incubator.vector.ByteVector;
import jdk.incubator.vector.DoubleVector;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.LongVector;
import jdk.incubator.vector.ShortVector;
import jdk.incubator.vector.Vector;
import jdk.incubator.vector.VectorMask;
import jdk.incubator.vector.VectorOperators;
import jdk.incubator.vector.VectorShuffle;
import jdk.incubator.vector.VectorSpecies;

/**
 * The {@link Template} for vector kernels. It gives the same bits as {@link ScalarKernel}, and may be initialised only
 * after {@link VectorModule#load}.
 *
 * @param <E> the lane type, which only each copy's constants know
 */
final class VectorKernel<E> extends SegmentKernel {
    private static final Variant VARIANT = Template.constants(MethodHandles.lookup(), Variant.class, Variant.TEMPLATE);
    private static final Class<? extends MemorySegment> LEFT = VARIANT.left().segmentClass();
    private static final Class<? extends MemorySegment> RIGHT = VARIANT.right().segmentClass();
    private static final Class<? extends MemorySegment> OUT = VARIANT.out().segmentClass();
    private static final boolean IN_PLACE = VARIANT.inPlace();
    private static final ByteOrder ORDER = ByteOrder.nativeOrder();
    private static final VectorSpecies<?> SPECIES = species(VARIANT.element());
    private static final VectorSpecies<?> LEFT_SPECIES = speciesFor(VARIANT.left());
    private static final VectorSpecies<?> RIGHT_SPECIES = speciesFor(VARIANT.right());
    private static final VectorSpecies<?> OUT_SPECIES = speciesFor(VARIANT.out());
    private static final int STEP = SPECIES.vectorByteSize();
    private static final VectorOperators.Binary OPERATION = operation(VARIANT.operator(), VARIANT.element());
    private static final boolean LOGICAL = VARIANT.operator().isLogical();
    private static final boolean MAXIMUM = VARIANT.operator() == Operator.MAXLOC;
    private static final boolean PAIRS = VARIANT.element().isPair();
    private static final boolean FLOAT_PAIRS = VARIANT.element() == Element.FLOAT_INT;
    private static final boolean REAL = !VARIANT.element().isInteger() && !PAIRS;
    private static final boolean COMPLEX = REAL && VARIANT.element().size() * Byte.SIZE > SPECIES.elementSize();

    private static final int FLOAT_INFINITY = Float.floatToIntBits(Float.POSITIVE_INFINITY);

    // How far to shift a pair left for its value or its index to be the upper half.
    private static final int VALUE_SHIFT = Integer.SIZE - RawAccess.shift(0, Integer.BYTES, Long.BYTES);
    private static final int INDEX_SHIFT = Integer.SIZE - VALUE_SHIFT;

    // For complex numbers, whose parts are in neighbouring lanes.
    private static final VectorShuffle<?> REAL_PARTS = byTwos(0, 0);
    private static final VectorShuffle<?> IMAGINARY_PARTS = byTwos(1, 1);
    private static final VectorShuffle<?> SWAPPED_PARTS = byTwos(1, 0);
    private static final Vector<?> SIGNS = signs(SPECIES);

    /** The canonical NaN in every lane of a floating-point kernel, and 1 in those of an integer one. */
    private static final Vector<?> CONSTANT = constant(VARIANT.element());

    VectorKernel() {
        super(STEP);
    }

    @Override
    @SuppressWarnings("unchecked") // Both constants were made for the same lane type.
    void run(
            MemorySegment left,
            long leftAt,
            MemorySegment right,
            long rightAt,
            MemorySegment out,
            long outAt,
            int bytes) {
        if (bytes == 0) {
            return; // Keeps the trainer's empty calls out of the loop's profile.
        }
        VectorSpecies<E> species = (VectorSpecies<E>) SPECIES;
        Vector<E> constant = (Vector<E>) CONSTANT;
        MemorySegment first = LEFT.cast(left);
        MemorySegment target = OUT.cast(out);
        MemorySegment second = IN_PLACE ? target : RIGHT.cast(right);
        long secondAt = IN_PLACE ? outAt : rightAt;
        // Mostly in one method: a vector that crosses a call which the compiler declines to inline is boxed.
        for (int at = 0; at < bytes; at += STEP) {
            Vector<?> leftBits = LEFT_SPECIES.fromMemorySegment(first, leftAt + at, ORDER);
            Vector<?> rightBits = RIGHT_SPECIES.fromMemorySegment(second, secondAt + at, ORDER);
            Vector<E> a = LEFT_SPECIES == SPECIES ? (Vector<E>) leftBits : leftBits.reinterpretShape(species, 0);
            Vector<E> b = RIGHT_SPECIES == SPECIES ? (Vector<E>) rightBits : rightBits.reinterpretShape(species, 0);
            if (LOGICAL) {
                a = a.lanewise(VectorOperators.UMIN, constant);
                b = b.lanewise(VectorOperators.UMIN, constant);
            }
            Vector<E> result =
                    PAIRS
                            ? (Vector<E>) locate((LongVector) a, (LongVector) b)
                            : COMPLEX ? multiplyComplex(a, b) : a.lanewise(OPERATION, b);
            if (REAL) {
                result = result.blend(constant, result.compare(VectorOperators.NE, result));
            }
            Vector<?> outBits = OUT_SPECIES == SPECIES ? result : result.reinterpretShape(OUT_SPECIES, 0);
            outBits.intoMemorySegment(target, outAt + at, ORDER);
        }
    }

    @SuppressWarnings("unchecked") // The constants were made for this lane type.
    private static <E> Vector<E> multiplyComplex(Vector<E> a, Vector<E> b) {
        Vector<E> straight = a.rearrange((VectorShuffle<E>) REAL_PARTS).mul(b);
        Vector<E> crossed =
                a.rearrange((VectorShuffle<E>) IMAGINARY_PARTS).mul(b.rearrange((VectorShuffle<E>) SWAPPED_PARTS));
        return straight.add(crossed.mul((Vector<E>) SIGNS));
    }

    /** {@code MAXLOC} or {@code MINLOC}, with a pair in each lane. */
    private static LongVector locate(LongVector a, LongVector b) {
        return b.blend(a, precedence(a).compare(VectorOperators.LT, precedence(b)));
    }

    /** A number that is lower for the pair that wins: its value decides the upper half, and its index the lower. */
    private static LongVector precedence(LongVector pairs) {
        IntVector value = pairs.lanewise(VectorOperators.LSHL, VALUE_SHIFT).reinterpretAsInts();
        IntVector order = MAXIMUM ? value.not() : value;
        if (FLOAT_PAIRS) {
            IntVector magnitude = value.and(Integer.MAX_VALUE);
            order =
                    magnitude
                            .blend(magnitude.neg(), order.compare(VectorOperators.LT, 0))
                            .blend(Integer.MIN_VALUE, magnitude.compare(VectorOperators.GT, FLOAT_INFINITY));
        }
        LongVector index =
                pairs.lanewise(VectorOperators.LSHL, INDEX_SHIFT).lanewise(VectorOperators.XOR, Long.MIN_VALUE);
        return order.reinterpretAsLongs()
                .and(-1L << Integer.SIZE)
                .or(index.lanewise(VectorOperators.LSHR, Integer.SIZE));
    }

    /** Fills each two lanes from these of the same two. */
    private static VectorShuffle<?> byTwos(int first, int second) {
        int[] sources = new int[SPECIES.length()];
        for (int lane = 0; lane < sources.length; lane++) {
            sources[lane] = (lane & ~1) + (lane % 2 == 0 ? first : second);
        }
        return SPECIES.shuffleFromArray(sources, 0);
    }

    /** -1 and 1 in turn. */
    private static <E> Vector<E> signs(VectorSpecies<E> species) {
        return species.broadcast(1).blend(-1, VectorMask.fromLong(species, 0x5555_5555_5555_5555L));
    }

    private static VectorSpecies<?> species(Element element) {
        return switch (element) {
            case BYTE, BOOLEAN -> ByteVector.SPECIES_PREFERRED;
            case CHAR, SHORT -> ShortVector.SPECIES_PREFERRED;
            case INT -> IntVector.SPECIES_PREFERRED;
            case LONG, INT2, FLOAT_INT -> LongVector.SPECIES_PREFERRED;
            case FLOAT, FLOAT_COMPLEX -> FloatVector.SPECIES_PREFERRED;
            case DOUBLE, DOUBLE_COMPLEX -> DoubleVector.SPECIES_PREFERRED;
            default -> throw new IllegalArgumentException("no vectors of " + element);
        };
    }

    /** The compiler has no instruction for a vector in an array of another type, so that is moved as its own type. */
    private static VectorSpecies<?> speciesFor(SegmentKind kind) {
        return switch (kind) {
            case NATIVE -> SPECIES;
            case BYTES -> species(Element.BYTE);
            case SHORTS, CHARS -> species(Element.SHORT);
            case INTS -> species(Element.INT);
            case LONGS -> species(Element.LONG);
            case FLOATS -> species(Element.FLOAT);
            case DOUBLES -> species(Element.DOUBLE);
        };
    }

    private static Vector<?> constant(Element element) {
        return switch (element) {
            case FLOAT, FLOAT_COMPLEX -> FloatVector.broadcast(FloatVector.SPECIES_PREFERRED, Float.NaN);
            case DOUBLE, DOUBLE_COMPLEX -> DoubleVector.broadcast(DoubleVector.SPECIES_PREFERRED, Double.NaN);
            default -> SPECIES.broadcast(1);
        };
    }

    /** Pairs and complex numbers make no use of theirs. */
    private static VectorOperators.Binary operation(Operator operator, Element element) {
        boolean unsigned = element == Element.BYTE || element == Element.BOOLEAN || element == Element.CHAR;
        return switch (operator) {
            case MAX, MAXLOC -> unsigned ? VectorOperators.UMAX : VectorOperators.MAX;
            case MIN, MINLOC -> unsigned ? VectorOperators.UMIN : VectorOperators.MIN;
            case SUM -> VectorOperators.ADD;
            case PROD -> VectorOperators.MUL;
            case LAND, BAND -> VectorOperators.AND;
            case LOR, BOR -> VectorOperators.OR;
            case LXOR, BXOR -> VectorOperators.XOR;
            default -> throw new IllegalArgumentException("no vector form of " + operator);
        };
    }
}
