package casement.op;

import casement.memory.Bytes;
import casement.type.Element;
import java.lang.foreign.MemorySegment;
import java.nio.ByteOrder;

/** What each operator means, one element at a time. */
final class ScalarKernel {
    private static final boolean LITTLE_ENDIAN = ByteOrder.nativeOrder() == ByteOrder.LITTLE_ENDIAN;

    private ScalarKernel() {}

    static void combine(
            Operator operator,
            Element element,
            MemorySegment left,
            long leftAt,
            MemorySegment right,
            long rightAt,
            MemorySegment out,
            long outAt,
            long elements) {
        int extent = element.extent();
        for (long at = 0; at < elements * extent; at += extent) {
            if (element.isPair()) {
                pair(operator, element, left, leftAt + at, right, rightAt + at, out, outAt + at);
            } else if (element == Element.DOUBLE_COMPLEX) {
                doubleComplex(operator, left, leftAt + at, right, rightAt + at, out, outAt + at);
            } else {
                long a = Bytes.getWord(left, leftAt + at, extent);
                long b = Bytes.getWord(right, rightAt + at, extent);
                Bytes.putWord(out, outAt + at, extent, word(operator, element, a, b));
            }
        }
    }

    static long word(Operator operator, Element element, long left, long right) {
        if (operator == Operator.NO_OP) {
            return right;
        } else if (element.isInteger()) {
            return integer(operator, element, left, right);
        } else if (element == Element.DOUBLE && operator != Operator.REPLACE) {
            return bits(real(operator, asDouble(left), asDouble(right)));
        }
        return otherWord(operator, element, left, right);
    }

    private static long otherWord(Operator operator, Element element, long left, long right) {
        if (element.isPair()) {
            return pairWord(operator, element, left, right);
        } else if (operator == Operator.REPLACE) {
            return left;
        } else if (element == Element.FLOAT) {
            // Rounding twice is harmless: a double has more than twice the digits of a float.
            return bits((float) real(operator, asFloat(left), asFloat(right)));
        }
        return floatComplex(operator, left, right);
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

    private static double real(Operator operator, double left, double right) {
        if (operator.isOrdering()) {
            return operator == Operator.MAX ? Math.max(left, right) : Math.min(left, right);
        }
        return operator == Operator.SUM ? left + right : left * right;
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

    private static void doubleComplex(
            Operator operator,
            MemorySegment left,
            long leftAt,
            MemorySegment right,
            long rightAt,
            MemorySegment out,
            long outAt) {
        double a = asDouble(Bytes.getLong(left, leftAt));
        double b = asDouble(Bytes.getLong(left, leftAt + Double.BYTES));
        double c = asDouble(Bytes.getLong(right, rightAt));
        double d = asDouble(Bytes.getLong(right, rightAt + Double.BYTES));
        boolean sum = operator == Operator.SUM;
        Bytes.putLong(out, outAt, bits(sum ? a + c : a * c - b * d));
        Bytes.putLong(out, outAt + Double.BYTES, bits(sum ? b + d : a * d + b * c));
    }

    private static void pair(
            Operator operator,
            Element pair,
            MemorySegment left,
            long leftAt,
            MemorySegment right,
            long rightAt,
            MemorySegment out,
            long outAt) {
        int width = pair.value().size();
        long a = Bytes.getWord(left, leftAt, width);
        long b = Bytes.getWord(right, rightAt, width);
        int i = Bytes.getInt(left, leftAt + pair.indexOffset());
        int j = Bytes.getInt(right, rightAt + pair.indexOffset());
        boolean leftWins = leftWins(operator, pair.value(), a, i, b, j);
        Bytes.putWord(out, outAt, width, leftWins ? a : b);
        Bytes.putInt(out, outAt + pair.indexOffset(), leftWins ? i : j);
    }

    private static long pairWord(Operator operator, Element pair, long left, long right) {
        int value = shift(0, pair.value().size());
        int index = shift(pair.indexOffset(), Integer.BYTES);
        if (operator != Operator.REPLACE
                && !leftWins(operator, pair.value(), left >>> value, (int) (left >>> index), right >>> value, (int)
                        (right >>> index))) {
            return right;
        }
        long padding = pair == Element.SHORT_INT ? 0xffffL << shift(Short.BYTES, Short.BYTES) : 0;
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
        return Byte.SIZE * (LITTLE_ENDIAN ? offset : Long.BYTES - offset - size);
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
