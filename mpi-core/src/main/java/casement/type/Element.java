package casement.type;

/**
 * The predefined datatypes. {@code BYTE}, {@code BOOLEAN} and {@code CHAR} are unsigned. A pair is a value followed by
 * an {@code int} index, padded as in C.
 */
public enum Element {
    BYTE(1, 1),
    BOOLEAN(1, 1),
    CHAR(2, 2),
    SHORT(2, 2),
    INT(4, 4),
    LONG(8, 8),
    FLOAT(4, 4),
    DOUBLE(8, 8),
    PACKED(1, 1),
    FLOAT_COMPLEX(8, 4),
    DOUBLE_COMPLEX(16, 8),
    INT2(INT),
    SHORT_INT(SHORT),
    LONG_INT(LONG),
    FLOAT_INT(FLOAT),
    DOUBLE_INT(DOUBLE);

    private final int size;
    private final int extent;
    private final int alignment;
    private final Element value;

    Element(int size, int alignment) {
        this.size = size;
        this.extent = size;
        this.alignment = alignment;
        this.value = this;
    }

    Element(Element value) {
        this.size = value.size + Integer.BYTES;
        this.alignment = Math.max(value.size, Integer.BYTES);
        this.extent = 2 * alignment;
        this.value = value;
    }

    /** Returns the bytes of data in one element, without padding. */
    public int size() {
        return size;
    }

    /** Returns the distance between neighbouring elements, a power of two. */
    public int extent() {
        return extent;
    }

    /** Returns whether this is one of the six integer types, which alone allow compare-and-swap. */
    public boolean isInteger() {
        return this == LONG || this == INT || this == BYTE || this == SHORT || this == CHAR || this == BOOLEAN;
    }

    /** Returns whether this is a value with an index. */
    public boolean isPair() {
        return value != this;
    }

    /** Returns the type of a pair's value, or this element if it is not a pair. */
    public Element value() {
        return value;
    }

    /** Returns where a pair's index starts. */
    public int indexOffset() {
        return alignment;
    }

    int alignment() {
        return alignment;
    }
}
