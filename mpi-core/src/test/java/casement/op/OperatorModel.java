package casement.op;

import casement.type.Element;
import java.nio.ByteBuffer;
import java.util.Random;

/** The operators in plain typed Java, one element at a time. */
final class OperatorModel {
    private static final long[] INTEGERS = {
        0, 0, 1, -1, 2, 128, 32768, Integer.MIN_VALUE, Long.MIN_VALUE, Long.MAX_VALUE
    };
    private static final double[] REALS = {
        0.0,
        -0.0,
        1,
        -1,
        Double.POSITIVE_INFINITY,
        Double.NEGATIVE_INFINITY,
        Float.MIN_VALUE,
        Double.MIN_VALUE,
        Float.MAX_VALUE
    };

    private OperatorModel() {}

    /** Fills a buffer with elements that often tie, overflow, or are zeros and NaNs of different bits. */
    static void fill(ByteBuffer buffer, int at, Element element, int elements, Random random) {
        Element scalar = scalarOf(element);
        int step = element.isPair() ? element.extent() : scalar.size();
        for (int i = at; i < at + elements * element.extent(); i += step) {
            int choice = random.nextInt(6);
            if (scalar.isInteger() || scalar == Element.PACKED) {
                putInteger(
                        buffer, i, scalar, choice < 3 ? INTEGERS[random.nextInt(INTEGERS.length)] : random.nextLong());
            } else if (choice == 0) {
                putInteger(
                        buffer, i, scalar, random.nextLong() | (scalar == Element.FLOAT ? 0x7fc00000L : 0x7ff8L << 48));
            } else {
                putReal(buffer, i, scalar, choice < 3 ? REALS[random.nextInt(REALS.length)] : random.nextGaussian());
            }
        }
    }

    /** Stores {@code left op right} for the elements at one offset of all three buffers. */
    static void combine(Operator operator, Element element, ByteBuffer left, ByteBuffer right, ByteBuffer out, int at) {
        if (operator == Operator.REPLACE || operator == Operator.NO_OP || element.isPair()) {
            ByteBuffer winner = leftWins(operator, element, left, right, at) ? left : right;
            out.put(at, winner, at, element.value().size());
            if (element.isPair()) {
                out.putInt(at + element.indexOffset(), winner.getInt(at + element.indexOffset()));
            }
        } else if (element.isInteger()) {
            putInteger(
                    out, at, element, integer(operator, getInteger(left, at, element), getInteger(right, at, element)));
        } else if (scalarOf(element) == element) {
            putReal(out, at, element, real(operator, element, getReal(left, at, element), getReal(right, at, element)));
        } else {
            complex(operator, scalarOf(element), left, right, out, at);
        }
    }

    private static boolean leftWins(Operator operator, Element element, ByteBuffer left, ByteBuffer right, int at) {
        if (operator == Operator.REPLACE || operator == Operator.NO_OP) {
            return operator == Operator.REPLACE;
        }
        Element type = element.value();
        int sign = operator == Operator.MAXLOC ? 1 : -1;
        // Adding zero makes -0 and 0 tie; Double.compare puts NaN above everything.
        int order =
                type.isInteger()
                        ? sign * Integer.signum(Long.compare(getInteger(left, at, type), getInteger(right, at, type)))
                        : Double.compare(sign * getReal(left, at, type) + 0.0, sign * getReal(right, at, type) + 0.0);
        return order == 0
                ? left.getInt(at + element.indexOffset()) < right.getInt(at + element.indexOffset())
                : order > 0;
    }

    private static long integer(Operator operator, long a, long b) {
        return switch (operator) {
            case MAX -> Math.max(a, b);
            case MIN -> Math.min(a, b);
            case SUM -> a + b;
            case PROD -> a * b;
            case LAND -> a != 0 && b != 0 ? 1 : 0;
            case LOR -> a != 0 || b != 0 ? 1 : 0;
            case LXOR -> (a != 0) != (b != 0) ? 1 : 0;
            case BAND -> a & b;
            case BOR -> a | b;
            default -> a ^ b;
        };
    }

    private static double real(Operator operator, Element type, double a, double b) {
        return switch (operator) {
            case MAX -> Math.max(a, b);
            case MIN -> Math.min(a, b);
            case SUM -> type == Element.FLOAT ? (float) a + (float) b : a + b;
            default -> type == Element.FLOAT ? (float) a * (float) b : a * b;
        };
    }

    private static void complex(
            Operator operator, Element part, ByteBuffer left, ByteBuffer right, ByteBuffer out, int at) {
        int next = at + part.size();
        double a = getReal(left, at, part);
        double b = getReal(left, next, part);
        double c = getReal(right, at, part);
        double d = getReal(right, next, part);
        Operator times = Operator.PROD;
        boolean sum = operator == Operator.SUM;
        putReal(
                out,
                at,
                part,
                real(Operator.SUM, part, sum ? a : real(times, part, a, c), sum ? c : -real(times, part, b, d)));
        putReal(
                out,
                next,
                part,
                real(Operator.SUM, part, sum ? b : real(times, part, a, d), sum ? d : real(times, part, b, c)));
    }

    private static Element scalarOf(Element element) {
        return switch (element) {
            case FLOAT_COMPLEX -> Element.FLOAT;
            case DOUBLE_COMPLEX -> Element.DOUBLE;
            default -> element.value();
        };
    }

    private static long getInteger(ByteBuffer buffer, int at, Element type) {
        return switch (type) {
            case LONG -> buffer.getLong(at);
            case INT -> buffer.getInt(at);
            case SHORT -> buffer.getShort(at);
            case CHAR -> buffer.getChar(at);
            default -> Byte.toUnsignedInt(buffer.get(at));
        };
    }

    private static void putInteger(ByteBuffer buffer, int at, Element type, long value) {
        switch (type.size()) {
            case 8 -> buffer.putLong(at, value);
            case 4 -> buffer.putInt(at, (int) value);
            case 2 -> buffer.putShort(at, (short) value);
            default -> buffer.put(at, (byte) value);
        }
    }

    private static double getReal(ByteBuffer buffer, int at, Element type) {
        return type == Element.FLOAT ? buffer.getFloat(at) : buffer.getDouble(at);
    }

    /** Stores any NaN as the canonical one. */
    private static void putReal(ByteBuffer buffer, int at, Element type, double value) {
        putInteger(
                buffer,
                at,
                type,
                type == Element.FLOAT ? Float.floatToIntBits((float) value) : Double.doubleToLongBits(value));
    }
}
