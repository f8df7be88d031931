package casement.tests.conformance;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Random;
import java.util.stream.Stream;
import mpi.Datatype;
import mpi.MPI;
import mpi.Op;

/**
 * What the standard says that each operator does to each predefined datatype, written without the library's kernels.
 */
public enum Model {
    BYTE(Kind.UNSIGNED, 1),
    BOOLEAN(Kind.UNSIGNED, 1),
    CHAR(Kind.UNSIGNED, 2),
    SHORT(Kind.SIGNED, 2),
    INT(Kind.SIGNED, 4),
    LONG(Kind.SIGNED, 8),
    FLOAT(Kind.FLOATING, 4),
    DOUBLE(Kind.FLOATING, 8),
    FLOAT_COMPLEX(Shape.COMPLEX, FLOAT),
    DOUBLE_COMPLEX(Shape.COMPLEX, DOUBLE),
    INT2(Shape.PAIR, INT),
    SHORT_INT(Shape.PAIR, SHORT),
    LONG_INT(Shape.PAIR, LONG),
    FLOAT_INT(Shape.PAIR, FLOAT),
    DOUBLE_INT(Shape.PAIR, DOUBLE);

    public enum Operator {
        MAX,
        MIN,
        SUM,
        PROD,
        LAND,
        LOR,
        LXOR,
        BAND,
        BOR,
        BXOR,
        MINLOC,
        MAXLOC,
        REPLACE,
        NO_OP;

        public Op op() {
            return (Op) constant(name());
        }
    }

    private enum Kind {
        UNSIGNED,
        SIGNED,
        FLOATING
    }

    private enum Shape {
        SCALAR,
        COMPLEX,
        PAIR
    }

    private final Shape shape;
    private final Kind kind;
    private final int width;

    Model(Kind kind, int width) {
        this.shape = Shape.SCALAR;
        this.kind = kind;
        this.width = width;
    }

    Model(Shape shape, Model value) {
        this.shape = shape;
        this.kind = value.kind;
        this.width = value.width;
    }

    private static Object constant(String name) {
        try {
            return MPI.class.getField(name).get(null);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError(name, e);
        }
    }

    public Datatype type() {
        return (Datatype) constant(name());
    }

    public int extent() {
        return shape == Shape.SCALAR ? width : 2 * secondAt();
    }

    /** The offset of an imaginary part or an index. */
    private int secondAt() {
        return Math.max(width, 4);
    }

    public boolean isInteger() {
        return shape == Shape.SCALAR && kind != Kind.FLOATING;
    }

    public boolean accepts(Operator operator) {
        return switch (operator) {
            case REPLACE, NO_OP -> true;
            case MAX, MIN -> shape == Shape.SCALAR;
            case SUM, PROD -> shape != Shape.PAIR;
            case MINLOC, MAXLOC -> shape == Shape.PAIR;
            case LAND, LOR, LXOR, BAND, BOR, BXOR -> isInteger();
        };
    }

    /** Small whole numbers, so that floating-point results are exact and that zeros and ties are common. */
    public byte[] sample(long seed, int count) {
        Random random = new Random(seed);
        byte[] sample = new byte[count * extent()];
        ByteBuffer bytes = view(sample);
        for (int at = 0; at < bytes.capacity(); at += extent()) {
            write(bytes, at, small(random));
            if (shape == Shape.COMPLEX) {
                write(bytes, at + secondAt(), small(random));
            } else if (shape == Shape.PAIR) {
                bytes.putInt(at + secondAt(), random.nextInt(10));
            }
        }
        return sample;
    }

    /** A floating-point zero is left out, since its sign would need a model of its own. */
    private long small(Random random) {
        int value = random.nextInt(-4, 5);
        return value == 0 && kind == Kind.FLOATING ? 5 : value;
    }

    /** The target's bytes after the operand has been accumulated into them. */
    public byte[] apply(Operator operator, byte[] target, byte[] operand) {
        if (operator == Operator.REPLACE || operator == Operator.NO_OP) {
            return operator == Operator.REPLACE ? operand : target;
        }
        byte[] after = target.clone();
        ByteBuffer result = view(after);
        for (int at = 0; at < target.length; at += extent()) {
            switch (shape) {
                case SCALAR -> write(result, at, scalar(operator, read(result, at), read(view(operand), at)));
                case COMPLEX -> complex(operator, result, view(operand), at);
                case PAIR -> pair(operator, result, view(operand), at);
            }
        }
        return after;
    }

    private static long scalar(Operator operator, long a, long b) {
        return switch (operator) {
            case MAX, MAXLOC -> Math.max(a, b);
            case MIN, MINLOC -> Math.min(a, b);
            case SUM -> a + b;
            case PROD -> a * b;
            case LAND -> a != 0 && b != 0 ? 1 : 0;
            case LOR -> a != 0 || b != 0 ? 1 : 0;
            case LXOR -> (a != 0) != (b != 0) ? 1 : 0;
            case BAND -> a & b;
            case BOR -> a | b;
            case BXOR -> a ^ b;
            case REPLACE -> b;
            case NO_OP -> a;
        };
    }

    private void complex(Operator operator, ByteBuffer target, ByteBuffer operand, int at) {
        long a = read(target, at);
        long b = read(target, at + width);
        long c = read(operand, at);
        long d = read(operand, at + width);
        write(target, at, operator == Operator.SUM ? a + c : a * c - b * d);
        write(target, at + width, operator == Operator.SUM ? b + d : a * d + b * c);
    }

    private void pair(Operator operator, ByteBuffer target, ByteBuffer operand, int at) {
        long best = scalar(operator, read(target, at), read(operand, at));
        int index =
                Stream.of(target, operand)
                        .filter(side -> read(side, at) == best)
                        .mapToInt(side -> side.getInt(at + secondAt()))
                        .min()
                        .orElseThrow();
        write(target, at, best);
        target.putInt(at + secondAt(), index);
    }

    private static ByteBuffer view(byte[] bytes) {
        return ByteBuffer.wrap(bytes).order(ByteOrder.nativeOrder());
    }

    private long read(ByteBuffer bytes, int at) {
        return switch (width) {
            case 1 -> Byte.toUnsignedLong(bytes.get(at));
            case 2 -> kind == Kind.UNSIGNED ? bytes.getChar(at) : bytes.getShort(at);
            case 4 -> kind == Kind.FLOATING ? (long) bytes.getFloat(at) : bytes.getInt(at);
            default -> kind == Kind.FLOATING ? (long) bytes.getDouble(at) : bytes.getLong(at);
        };
    }

    private void write(ByteBuffer bytes, int at, long value) {
        switch (width) {
            case 1 -> bytes.put(at, (byte) value);
            case 2 -> bytes.putShort(at, (short) value);
            case 4 -> bytes.putInt(at, kind == Kind.FLOATING ? Float.floatToIntBits((float) value) : (int) value);
            default -> bytes.putLong(at, kind == Kind.FLOATING ? Double.doubleToLongBits((double) value) : value);
        }
    }
}
