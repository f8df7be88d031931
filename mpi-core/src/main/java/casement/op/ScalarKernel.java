package casement.op;

import casement.memory.RawAccess;
import casement.memory.Template;
import casement.type.Element;
import java.lang.invoke.MethodHandles;
import org.jspecify.annotations.Nullable;

/**
 * What each operator means, one element at a time. The class itself serves {@link #word}; it is also the
 * {@link Template} for scalar kernels, in whose copies the tests of operator and element fold away. They are chains of
 * {@code ==} because the compiler cannot fold a switch on an enum.
 */
final class ScalarKernel extends StagedKernel {
    private static final Subject SUBJECT = Template.constants(MethodHandles.lookup(), Subject.class, Subject.TEMPLATE);
    private static final Operator OPERATOR = SUBJECT.operator();
    private static final Element ELEMENT = SUBJECT.element();
    private static final Element VALUE = ELEMENT.value();
    private static final int BITS = Byte.SIZE * ELEMENT.extent();
    private static final boolean WHOLE_WORDS = BITS == Long.SIZE || OPERATOR.isBitwise();
    private static final int STEP = Math.max(ELEMENT.extent(), Long.BYTES);

    // The data in the second word of a long element, which in a pair is followed by padding.
    private static final int SECOND_BYTES = ELEMENT.isPair() ? Integer.BYTES : Long.BYTES;
    private static final int SECOND_SHIFT = shift(0, SECOND_BYTES);

    ScalarKernel() {
        super(ELEMENT);
    }

    @Override
    void run(long[] left, long[] right, int words) {
        if (BITS <= Long.SIZE) {
            for (int i = 0; i < words; i++) {
                right[i] = lanes(left[i], right[i]);
            }
            return;
        }
        for (int i = 0; i < words; i += 2) {
            long first = firstWord(left[i], left[i + 1], right[i], right[i + 1]);
            right[i + 1] = secondWord(left[i], left[i + 1], right[i], right[i + 1]);
            right[i] = first;
        }
    }

    @Override
    void run(
            @Nullable Object left,
            long leftAt,
            @Nullable Object right,
            long rightAt,
            @Nullable Object out,
            long outAt,
            int bytes) {
        int at = 0;
        for (; at <= bytes - STEP; at += STEP) {
            long a = RawAccess.getWord(left, leftAt + at, Long.BYTES);
            long c = RawAccess.getWord(right, rightAt + at, Long.BYTES);
            if (BITS > Long.SIZE) {
                long b = RawAccess.getWord(left, leftAt + at + Long.BYTES, SECOND_BYTES) << SECOND_SHIFT;
                long d = RawAccess.getWord(right, rightAt + at + Long.BYTES, SECOND_BYTES) << SECOND_SHIFT;
                RawAccess.putWord(out, outAt + at, Long.BYTES, firstWord(a, b, c, d));
                RawAccess.putWord(out, outAt + at + Long.BYTES, SECOND_BYTES, secondWord(a, b, c, d) >>> SECOND_SHIFT);
            } else if (ELEMENT == Element.SHORT_INT) {
                long pair = lanes(a, c);
                RawAccess.putWord(out, outAt + at, Short.BYTES, pair >>> shift(0, Short.BYTES));
                RawAccess.putWord(
                        out, outAt + at + Integer.BYTES, Integer.BYTES, pair >>> shift(Integer.BYTES, Integer.BYTES));
            } else {
                RawAccess.putWord(out, outAt + at, Long.BYTES, lanes(a, c));
            }
        }
        if (BITS < Long.SIZE && at < bytes) {
            int rest = bytes - at;
            long word = lanes(RawAccess.getWord(left, leftAt + at, rest), RawAccess.getWord(right, rightAt + at, rest));
            RawAccess.putWord(out, outAt + at, rest, word);
        }
    }

    /** The result for two elements of two words each: {@code a, b} on the left and {@code c, d} on the right. */
    private static long firstWord(long a, long b, long c, long d) {
        if (ELEMENT == Element.DOUBLE_COMPLEX) {
            // A product: sums arrive as doubles.
            return bits(asDouble(a) * asDouble(c) - asDouble(b) * asDouble(d));
        }
        return leftWins(a, b, c, d) ? a : c;
    }

    private static long secondWord(long a, long b, long c, long d) {
        if (ELEMENT == Element.DOUBLE_COMPLEX) {
            return bits(asDouble(a) * asDouble(d) + asDouble(b) * asDouble(c));
        }
        return leftWins(a, b, c, d) ? b : d;
    }

    private static boolean leftWins(long a, long b, long c, long d) {
        return leftWins(OPERATOR, VALUE, a, (int) (b >>> SECOND_SHIFT), c, (int) (d >>> SECOND_SHIFT));
    }

    /** The result for all the elements in a word. */
    private static long lanes(long left, long right) {
        if (WHOLE_WORDS) {
            return word(OPERATOR, ELEMENT, left, right);
        }
        long mask = -1L >>> (Long.SIZE - BITS);
        long result = 0;
        for (int shift = 0; shift < Long.SIZE; shift += BITS) {
            result |= (word(OPERATOR, ELEMENT, left >>> shift, right >>> shift) & mask) << shift;
        }
        return result;
    }

    static long word(Operator operator, Element element, long left, long right) {
        if (operator == Operator.NO_OP) {
            return right;
        } else if (element == Element.DOUBLE && operator != Operator.REPLACE) {
            return bits(real(operator, asDouble(left), asDouble(right)));
        }
        return element.isInteger()
                ? integer(operator, element, left, right)
                : otherWord(operator, element, left, right);
    }

    private static long otherWord(Operator operator, Element element, long left, long right) {
        Element value = valueInWord(element);
        if (value != element) {
            return pairWord(operator, value, left, right);
        } else if (operator == Operator.REPLACE) {
            return left;
        } else if (element == Element.FLOAT) {
            // Rounding twice is harmless: a double has more than twice the digits of a float.
            return bits((float) real(operator, asFloat(left), asFloat(right)));
        }
        return floatComplex(operator, left, right);
    }

    /** {@link Element#value} for an element of up to 8 bytes, in a form that the compiler can fold. */
    private static Element valueInWord(Element element) {
        if (element == Element.INT2) {
            return Element.INT;
        }
        return element == Element.FLOAT_INT ? Element.FLOAT : element == Element.SHORT_INT ? Element.SHORT : element;
    }

    private static long integer(Operator operator, Element element, long left, long right) {
        if (operator == Operator.SUM) {
            return left + right;
        } else if (operator == Operator.BXOR) {
            return left ^ right;
        } else if (operator == Operator.REPLACE) {
            return left;
        } else if (operator == Operator.BOR) {
            return left | right;
        } else if (operator == Operator.BAND) {
            return left & right;
        } else if (operator == Operator.PROD) {
            return left * right;
        }
        return compare(operator, valueOf(element, left), valueOf(element, right));
    }

    private static long compare(Operator operator, long left, long right) {
        if (operator.isOrdering()) {
            return operator == Operator.MAX ? Math.max(left, right) : Math.min(left, right);
        }
        long a = (left | -left) >>> 63;
        long b = (right | -right) >>> 63;
        return operator == Operator.LAND ? a & b : operator == Operator.LOR ? a | b : a ^ b;
    }

    private static long valueOf(Element integer, long word) {
        if (integer == Element.LONG) {
            return word;
        } else if (integer == Element.INT) {
            return (int) word;
        } else if (integer == Element.SHORT) {
            return (short) word;
        }
        return word & (integer == Element.CHAR ? 0xffff : 0xff);
    }

    /** Small enough to be inlined even where sums of doubles have been rare so far. */
    private static double real(Operator operator, double left, double right) {
        return operator == Operator.SUM ? left + right : otherReal(operator, left, right);
    }

    private static double otherReal(Operator operator, double left, double right) {
        if (operator.isOrdering()) {
            return operator == Operator.MAX ? Math.max(left, right) : Math.min(left, right);
        }
        return left * right;
    }

    private static long floatComplex(Operator operator, long left, long right) {
        int real = shift(0, Float.BYTES);
        int imaginary = shift(Float.BYTES, Float.BYTES);
        float a = asFloat(left >>> real);
        float b = asFloat(left >>> imaginary);
        float c = asFloat(right >>> real);
        float d = asFloat(right >>> imaginary);
        boolean sum = operator == Operator.SUM;
        return bits(sum ? a + c : a * c - b * d) << real | bits(sum ? b + d : a * d + b * c) << imaginary;
    }

    private static long pairWord(Operator operator, Element type, long left, long right) {
        int value = shift(0, type == Element.SHORT ? Short.BYTES : Integer.BYTES);
        int index = shift(Integer.BYTES, Integer.BYTES);
        if (operator != Operator.REPLACE
                && !leftWins(
                        operator,
                        type,
                        left >>> value,
                        (int) (left >>> index),
                        right >>> value,
                        (int) (right >>> index))) {
            return right;
        }
        long padding = type == Element.SHORT ? 0xffffL << shift(Short.BYTES, Short.BYTES) : 0;
        return (left & ~padding) | (right & padding);
    }

    private static boolean leftWins(
            Operator operator, Element type, long left, int leftIndex, long right, int rightIndex) {
        boolean max = operator == Operator.MAXLOC;
        if (type.isInteger()) {
            long a = valueOf(type, left);
            long b = valueOf(type, right);
            return a == b ? leftIndex < rightIndex : (a > b) == max;
        }
        double a = type == Element.DOUBLE ? asDouble(left) : asFloat(left);
        double b = type == Element.DOUBLE ? asDouble(right) : asFloat(right);
        if (Double.isNaN(a) || Double.isNaN(b)) {
            return Double.isNaN(a) && (!Double.isNaN(b) || leftIndex < rightIndex);
        }
        return a == b ? leftIndex < rightIndex : (a > b) == max;
    }

    /** Returns where a field of an 8-byte element lies in its word. */
    private static int shift(int offset, int size) {
        return RawAccess.shift(offset, size, Long.BYTES);
    }

    private static double asDouble(long word) {
        return Double.longBitsToDouble(word);
    }

    private static float asFloat(long word) {
        return Float.intBitsToFloat((int) word);
    }

    private static long bits(double value) {
        return Double.doubleToLongBits(value);
    }

    private static long bits(float value) {
        return Integer.toUnsignedLong(Float.floatToIntBits(value));
    }
}
