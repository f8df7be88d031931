package mpi;

import casement.error.ErrorClass;
import casement.error.MpiError;
import casement.type.Element;
import casement.type.Layout;
import casement.type.Layouts;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Defines a struct datatype together with a view that reads and writes its fields.
 *
 * {@snippet :
 * class Particle extends Struct {
 *     final int position = addDouble(3), id = addInt();
 *
 *     protected Data newData() { return new Data(); }
 *
 *     class Data extends Struct.Data {
 *         double x() { return getDouble(position, 0); }
 *         int id() { return getInt(id); }
 *     }
 * }
 * }
 *
 * <p>Fields follow each other without padding, unless {@link #setOffset} adds some; the extent is rounded up as in C.
 * The first {@link #getType}, {@link #getExtent} or {@code getData} fixes the fields, and adding one after that throws
 * {@link AssertionError}. A negative length or a struct of 2 GiB is {@code ERR_ARG}, to {@code COMM_WORLD}'s handler.
 * Every call is local, and may come before {@code Init}.
 */
@SuppressWarnings("TypeParameterUnusedInFormals") // Open MPI's callers assign a view without a cast.
public abstract class Struct {
    private static final ByteBuffer UNBOUND = ByteBuffer.allocate(0);

    private record Field(int offset, int length, Layout layout) {}

    private record Definition(Datatype type, Layout layout) {}

    private final List<Field> fields = new ArrayList<>();
    private int end;
    private volatile @Nullable Definition definition;

    /** Starts with no fields. */
    public Struct() {}

    /** Returns a new, unbound view of the subclass's own kind. */
    protected abstract Data newData();

    /** Returns the committed datatype. */
    public final Datatype getType() {
        return definition().type;
    }

    /** Returns the distance in bytes from one struct to the next. */
    public final int getExtent() {
        return Math.toIntExact(definition().layout.extent());
    }

    /** Returns a view of the first struct in a buffer, in the buffer's byte order. */
    public final <T extends Data> T getData(ByteBuffer buffer) {
        return getData(buffer, 0);
    }

    /** Returns a view of one struct in a buffer, in the buffer's byte order. */
    public final <T extends Data> T getData(ByteBuffer buffer, int index) {
        return view(buffer, Math.multiplyExact(index, getExtent()));
    }

    /** Returns a view of the first struct in an array, in native byte order. */
    public final <T extends Data> T getData(byte[] array) {
        return getData(array, 0);
    }

    /** Returns a view of one struct in an array, in native byte order. */
    public final <T extends Data> T getData(byte[] array, int index) {
        return getData(ByteBuffer.wrap(array).order(ByteOrder.nativeOrder()), index);
    }

    /**
     * Sets the offset of the next field, and returns this struct.
     *
     * @throws IllegalArgumentException if the offset lies before the end of the previous field
     */
    public final Struct setOffset(int offset) {
        requireOpen();
        if (offset < end) {
            throw new IllegalArgumentException(
                    "offset " + offset + " lies before the end of the previous field, " + end);
        }
        end = offset;
        return this;
    }

    /** Adds a {@code byte} field and returns its offset. */
    public final int addByte() {
        return addByte(1);
    }

    /** Adds a field of {@code length} bytes and returns its offset. */
    public final int addByte(int length) {
        return addData(Datatype.predefined(Element.BYTE), length);
    }

    /** Adds a {@code char} field and returns its offset. */
    public final int addChar() {
        return addChar(1);
    }

    /** Adds a field of {@code length} chars and returns its offset. */
    public final int addChar(int length) {
        return addData(Datatype.predefined(Element.CHAR), length);
    }

    /** Adds a {@code short} field and returns its offset. */
    public final int addShort() {
        return addShort(1);
    }

    /** Adds a field of {@code length} shorts and returns its offset. */
    public final int addShort(int length) {
        return addData(Datatype.predefined(Element.SHORT), length);
    }

    /** Adds an {@code int} field and returns its offset. */
    public final int addInt() {
        return addInt(1);
    }

    /** Adds a field of {@code length} ints and returns its offset. */
    public final int addInt(int length) {
        return addData(Datatype.predefined(Element.INT), length);
    }

    /** Adds a {@code long} field and returns its offset. */
    public final int addLong() {
        return addLong(1);
    }

    /** Adds a field of {@code length} longs and returns its offset. */
    public final int addLong(int length) {
        return addData(Datatype.predefined(Element.LONG), length);
    }

    /** Adds a {@code float} field and returns its offset. */
    public final int addFloat() {
        return addFloat(1);
    }

    /** Adds a field of {@code length} floats and returns its offset. */
    public final int addFloat(int length) {
        return addData(Datatype.predefined(Element.FLOAT), length);
    }

    /** Adds a {@code double} field and returns its offset. */
    public final int addDouble() {
        return addDouble(1);
    }

    /** Adds a field of {@code length} doubles and returns its offset. */
    public final int addDouble(int length) {
        return addData(Datatype.predefined(Element.DOUBLE), length);
    }

    /** Adds a nested struct and returns its offset. */
    public final int addStruct(Struct struct) {
        return addStruct(struct, 1);
    }

    /** Adds a field of {@code length} nested structs and returns its offset. */
    public final int addStruct(Struct struct, int length) {
        return addData(struct.getType(), length);
    }

    /** Adds one item of any datatype and returns its offset. A null or freed datatype is {@code ERR_TYPE}. */
    public final int addData(Datatype type) {
        return addData(type, 1);
    }

    /** Adds {@code length} items of any datatype and returns their offset. A null or freed one is {@code ERR_TYPE}. */
    public final int addData(Datatype type, int length) {
        requireOpen();
        try {
            Layout layout = Datatype.definitionOf(type);
            if (length < 0
                    || layout.extent() < 0
                    || layout.extent() > (Integer.MAX_VALUE - end) / Math.max(length, 1)) {
                throw ErrorClass.ARG.error("a struct cannot hold %d items of %s at offset %d", length, layout, end);
            }
            int offset = end;
            fields.add(new Field(offset, length, layout));
            end += (int) (length * layout.extent());
            return offset;
        } catch (RuntimeException e) {
            throw ErrorScope.WORLD.raise("Struct.addData", e);
        }
    }

    private void requireOpen() {
        if (definition != null) {
            throw new AssertionError("the struct's datatype is in use already, so its fields cannot change");
        }
    }

    private Definition definition() {
        Definition known = definition;
        return known != null ? known : define();
    }

    private synchronized Definition define() {
        if (definition != null) {
            return definition;
        }
        int[] lengths = fields.stream().mapToInt(Field::length).toArray();
        int[] offsets = fields.stream().mapToInt(Field::offset).toArray();
        Layout layout = Layouts.struct(lengths, offsets, fields.stream().map(Field::layout).toArray(Layout[]::new));
        definition = new Definition(Datatype.committedStruct(layout), layout);
        return definition;
    }

    @SuppressWarnings("unchecked") // The caller names the kind that newData returns.
    private <T extends Data> T view(ByteBuffer buffer, int offset) {
        Data data = newData();
        data.buffer = buffer;
        data.offset = offset;
        return (T) data;
    }

    /**
     * A view of one struct in a buffer. A {@code field} is the offset that an {@code add} method returned. An access
     * outside the buffer throws {@link IndexOutOfBoundsException}.
     */
    @SuppressWarnings("ClassCanBeStatic") // It is an inner class in Open MPI, and subclasses may name the outer object.
    public abstract class Data {
        private ByteBuffer buffer = UNBOUND;
        private int offset;

        /** Makes a view that {@code getData} will bind to a buffer. */
        public Data() {}

        /** Returns the storage from this struct onwards, to pass to a call. */
        public final ByteBuffer getBuffer() {
            return offset == 0 ? buffer : Slices.from(buffer, offset);
        }

        /** Returns the storage from a field of any datatype onwards. */
        protected final ByteBuffer getBuffer(Datatype type, int field) {
            return getBuffer(type, field, 0);
        }

        /** Returns the storage from one item of an array field onwards. */
        protected final ByteBuffer getBuffer(Datatype type, int field, int index) {
            try {
                return Slices.from(buffer, at(field, index, Datatype.definitionOf(type).extent()));
            } catch (MpiError e) {
                throw ErrorScope.WORLD.raise("Struct.Data.getBuffer", e);
            }
        }

        /** Returns a view of a nested struct. */
        protected final <S extends Struct, D extends Struct.Data> D getData(S struct, int field) {
            return getData(struct, field, 0);
        }

        /** Returns a view of one nested struct of an array field. */
        protected final <S extends Struct, D extends Struct.Data> D getData(S struct, int field, int index) {
            Struct nested = struct;
            return nested.view(buffer, at(field, index, nested.definition().layout.extent()));
        }

        /** Reads a {@code byte} field. */
        protected final byte getByte(int field) {
            return getByte(field, 0);
        }

        /** Reads one {@code byte} of an array field. */
        protected final byte getByte(int field, int index) {
            return buffer.get(at(field, index, Byte.BYTES));
        }

        /** Writes a {@code byte} field. */
        protected final void putByte(int field, byte v) {
            putByte(field, 0, v);
        }

        /** Writes one {@code byte} of an array field. */
        protected final void putByte(int field, int index, byte v) {
            buffer.put(at(field, index, Byte.BYTES), v);
        }

        /** Reads a {@code char} field. */
        protected final char getChar(int field) {
            return getChar(field, 0);
        }

        /** Reads one {@code char} of an array field. */
        protected final char getChar(int field, int index) {
            return buffer.getChar(at(field, index, Character.BYTES));
        }

        /** Writes a {@code char} field. */
        protected final void putChar(int field, char v) {
            putChar(field, 0, v);
        }

        /** Writes one {@code char} of an array field. */
        protected final void putChar(int field, int index, char v) {
            buffer.putChar(at(field, index, Character.BYTES), v);
        }

        /** Reads a {@code short} field. */
        protected final short getShort(int field) {
            return getShort(field, 0);
        }

        /** Reads one {@code short} of an array field. */
        protected final short getShort(int field, int index) {
            return buffer.getShort(at(field, index, Short.BYTES));
        }

        /** Writes a {@code short} field. */
        protected final void putShort(int field, short v) {
            putShort(field, 0, v);
        }

        /** Writes one {@code short} of an array field. */
        protected final void putShort(int field, int index, short v) {
            buffer.putShort(at(field, index, Short.BYTES), v);
        }

        /** Reads an {@code int} field. */
        protected final int getInt(int field) {
            return getInt(field, 0);
        }

        /** Reads one {@code int} of an array field. */
        protected final int getInt(int field, int index) {
            return buffer.getInt(at(field, index, Integer.BYTES));
        }

        /** Writes an {@code int} field. */
        protected final void putInt(int field, int v) {
            putInt(field, 0, v);
        }

        /** Writes one {@code int} of an array field. */
        protected final void putInt(int field, int index, int v) {
            buffer.putInt(at(field, index, Integer.BYTES), v);
        }

        /** Reads a {@code long} field. */
        protected final long getLong(int field) {
            return getLong(field, 0);
        }

        /** Reads one {@code long} of an array field. */
        protected final long getLong(int field, int index) {
            return buffer.getLong(at(field, index, Long.BYTES));
        }

        /** Writes a {@code long} field. */
        protected final void putLong(int field, long v) {
            putLong(field, 0, v);
        }

        /** Writes one {@code long} of an array field. */
        protected final void putLong(int field, int index, long v) {
            buffer.putLong(at(field, index, Long.BYTES), v);
        }

        /** Reads a {@code float} field. */
        protected final float getFloat(int field) {
            return getFloat(field, 0);
        }

        /** Reads one {@code float} of an array field. */
        protected final float getFloat(int field, int index) {
            return buffer.getFloat(at(field, index, Float.BYTES));
        }

        /** Writes a {@code float} field. */
        protected final void putFloat(int field, float v) {
            putFloat(field, 0, v);
        }

        /** Writes one {@code float} of an array field. */
        protected final void putFloat(int field, int index, float v) {
            buffer.putFloat(at(field, index, Float.BYTES), v);
        }

        /** Reads a {@code double} field. */
        protected final double getDouble(int field) {
            return getDouble(field, 0);
        }

        /** Reads one {@code double} of an array field. */
        protected final double getDouble(int field, int index) {
            return buffer.getDouble(at(field, index, Double.BYTES));
        }

        /** Writes a {@code double} field. */
        protected final void putDouble(int field, double v) {
            putDouble(field, 0, v);
        }

        /** Writes one {@code double} of an array field. */
        protected final void putDouble(int field, int index, double v) {
            buffer.putDouble(at(field, index, Double.BYTES), v);
        }

        private int at(int field, int index, long itemBytes) {
            return (int) Objects.checkIndex(index * itemBytes + field + offset, buffer.capacity() + 1L);
        }
    }
}
