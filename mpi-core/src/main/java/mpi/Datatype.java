package mpi;

import casement.error.ErrorClass;
import casement.exposure.Opcode;
import casement.job.Job;
import casement.type.Element;
import casement.type.Layout;
import casement.type.Layouts;
import org.jspecify.annotations.Nullable;

/**
 * Describes where the data of one item lies in a buffer, and of which predefined types it consists.
 *
 * <p>Every call is local, and reports errors to {@code COMM_WORLD}'s handler. A null or freed datatype is
 * {@code ERR_TYPE}. In the constructors a negative count is {@code ERR_COUNT}; a negative block length, a missing or
 * short array and a result beyond 64 bits are {@code ERR_ARG}. A derived datatype must be {@linkplain #commit
 * committed} before it moves data. Freeing one affects neither operations in progress nor types built on it.
 *
 * <p>As in Open MPI, the {@code int} getters count <em>base elements</em>, not bytes. The base of a complex type is its
 * real type, that of a pair or struct is {@code BYTE}, and any other derived type inherits its own.
 */
public final class Datatype implements Freeable, Cloneable {
    private static final Datatype[] PREDEFINED = predefinedTypes();

    /**
     * The size of an item if the type is ready for use and any count of items is one run from offset 0; otherwise 0.
     */
    long denseSize;

    /** The predefined type of all the data, or null if there are several or the type is not ready for use. */
    @Nullable Element element;

    /** The atomic operations on one word of this type that have passed the checks; see {@link WordOpcodes}. */
    @Nullable Opcode[] wordOpcodes = WordOpcodes.NONE;

    /** The unit of the {@code int} getters, and the type of the arrays that a {@link UserFunction} receives. */
    final Element base;

    private final Attributes attributes;
    private @Nullable Layout defined;
    private @Nullable Layout committed;
    private volatile String name = "";

    private Datatype(@Nullable Layout layout, Element base, Attributes attributes) {
        this.defined = layout;
        this.base = base;
        this.attributes = attributes;
    }

    private Datatype(@Nullable Layout layout, Element base) {
        this(layout, base, new Attributes(Attributes.Owner.DATATYPE));
    }

    static Datatype predefined(Element element) {
        return PREDEFINED[element.ordinal()];
    }

    static Datatype nullHandle() {
        return new Datatype(null, Element.BYTE);
    }

    static Datatype committedStruct(Layout layout) {
        Datatype type = new Datatype(layout, Element.BYTE);
        type.makeReady(layout);
        return type;
    }

    private static Datatype[] predefinedTypes() {
        Datatype[] types = new Datatype[Element.values().length];
        int next = 0;
        for (Element element : Element.values()) {
            Datatype type = new Datatype(Layout.of(element), baseOf(element));
            type.makeReady(Layout.of(element));
            type.name = "MPI_".concat(element.name());
            types[next++] = type;
        }
        return types;
    }

    private static Element baseOf(Element element) {
        if (element == Element.FLOAT_COMPLEX || element == Element.DOUBLE_COMPLEX) {
            return element == Element.FLOAT_COMPLEX ? Element.FLOAT : Element.DOUBLE;
        }
        return element.isPair() ? Element.BYTE : element;
    }

    /** Returns the layout of a type that is ready to move data. */
    static Layout layoutOf(@Nullable Datatype type) {
        Layout layout = type == null ? null : type.committed;
        if (layout == null) {
            throw ErrorClass.TYPE.error("%s is not committed: call commit() first", definitionOf(type));
        }
        return layout;
    }

    boolean isPredefined() {
        return committed != null && committed.isPredefined();
    }

    Layout layout() {
        return layoutOf(this);
    }

    /** Returns the layout of a live type, committed or not. */
    static Layout definitionOf(@Nullable Datatype type) {
        Layout layout = type == null ? null : type.defined;
        if (layout == null) {
            throw ErrorClass.TYPE.error("the datatype is %s", type == null ? "null" : "freed, or DATATYPE_NULL");
        }
        return layout;
    }

    /** Returns a type of {@code count} items of {@code oldType} side by side. */
    public static Datatype createContiguous(long count, Datatype oldType) {
        try {
            return new Datatype(Layouts.contiguous(count, live(oldType)), oldType.base);
        } catch (RuntimeException e) {
            throw ErrorScope.WORLD.raise("Datatype.createContiguous", e);
        }
    }

    /**
     * Returns a type of {@code count} equal blocks, whose starts are {@code stride} extents of {@code oldType} apart.
     */
    public static Datatype createVector(long count, long blockLength, long stride, Datatype oldType) {
        try {
            return new Datatype(Layouts.vector(count, blockLength, stride, live(oldType)), oldType.base);
        } catch (RuntimeException e) {
            throw ErrorScope.WORLD.raise("Datatype.createVector", e);
        }
    }

    /** Returns a type of {@code count} equal blocks, whose starts are {@code stride} bytes apart. */
    public static Datatype createHVector(long count, long blockLength, long stride, Datatype oldType) {
        try {
            return new Datatype(Layouts.byteVector(count, blockLength, stride, live(oldType)), oldType.base);
        } catch (RuntimeException e) {
            throw ErrorScope.WORLD.raise("Datatype.createHVector", e);
        }
    }

    /** Returns a type of one block for each block length, at displacements that count extents of {@code oldType}. */
    public static Datatype createIndexed(int[] blockLengths, int[] displacements, Datatype oldType) {
        try {
            Layout old = live(oldType);
            requireBlocks(blockLengths, displacements);
            return new Datatype(Layouts.indexed(blockLengths, displacements, old), oldType.base);
        } catch (RuntimeException e) {
            throw ErrorScope.WORLD.raise("Datatype.createIndexed", e);
        }
    }

    /** Returns a type of one block for each block length, at displacements that count bytes. */
    public static Datatype createHIndexed(int[] blockLengths, int[] displacements, Datatype oldType) {
        try {
            Layout old = live(oldType);
            requireBlocks(blockLengths, displacements);
            return new Datatype(Layouts.byteIndexed(blockLengths, displacements, old), oldType.base);
        } catch (RuntimeException e) {
            throw ErrorScope.WORLD.raise("Datatype.createHIndexed", e);
        }
    }

    /**
     * Returns a type of blocks of different types, at displacements that count bytes. Its extent is rounded up to the
     * alignment of its strictest element, as in C.
     */
    public static Datatype createStruct(int[] blockLengths, int[] displacements, Datatype[] types) {
        try {
            Job.current();
            requireBlocks(blockLengths, displacements);
            Layout[] layouts = new Layout[Math.min(Arguments.present(types, "types").length, blockLengths.length)];
            for (int i = 0; i < layouts.length; i++) {
                layouts[i] = definitionOf(types[i]);
            }
            return new Datatype(Layouts.struct(blockLengths, displacements, layouts), Element.BYTE);
        } catch (RuntimeException e) {
            throw ErrorScope.WORLD.raise("Datatype.createStruct", e);
        }
    }

    /** Returns a type with the data of {@code oldType} and a new lower bound and extent, both in bytes. */
    public static Datatype createResized(Datatype oldType, long lb, long extent) {
        try {
            return new Datatype(Layouts.resized(live(oldType), lb, extent), oldType.base);
        } catch (RuntimeException e) {
            throw ErrorScope.WORLD.raise("Datatype.createResized", e);
        }
    }

    /** Makes this type ready to move data. Committing again has no effect. */
    public void commit() {
        makeReady(definition("Datatype.commit"));
    }

    /** Returns a new type with the same layout and attributes, committed if this one is. */
    public Datatype dup() {
        return duplicate("Datatype.dup");
    }

    /** Does the same as {@link #dup}. */
    @Override
    public Datatype clone() {
        return duplicate("Datatype.clone");
    }

    /** Turns this object into a null handle. A predefined type cannot be freed: {@code ERR_TYPE}. */
    @Override
    public void free() {
        try {
            live(this);
            release();
        } catch (RuntimeException e) {
            throw ErrorScope.WORLD.raise("Datatype.free", e);
        }
    }

    /** Frees this type unless it is freed already. It may be called after {@code Finalize}. */
    @Override
    public void close() {
        try {
            release();
        } catch (RuntimeException e) {
            throw ErrorScope.describe("Datatype.close", e);
        }
    }

    /** Returns whether this is {@code DATATYPE_NULL} or has been freed. */
    public boolean isNull() {
        return defined == null;
    }

    /** Returns the amount of data in one item, in base elements, or {@code MPI.UNDEFINED} if that exceeds an int. */
    public int getSize() {
        long size = definition("Datatype.getSize").size() / base.size();
        return size > Integer.MAX_VALUE ? MPI.UNDEFINED : (int) size;
    }

    /** Returns the distance from one item to the next, in base elements; {@code ERR_ARG} if that exceeds an int. */
    public int getExtent() {
        return inBaseElements("Datatype.getExtent", definition("Datatype.getExtent").extent());
    }

    /** Returns the lower bound, in base elements; {@code ERR_ARG} if that exceeds an int. */
    public int getLb() {
        return inBaseElements("Datatype.getLb", definition("Datatype.getLb").lowerBound());
    }

    /** Returns the span of one item's data, in base elements; {@code ERR_ARG} if that exceeds an int. */
    public int getTrueExtent() {
        return inBaseElements("Datatype.getTrueExtent", definition("Datatype.getTrueExtent").trueExtent());
    }

    /** Returns where one item's data starts, in base elements; {@code ERR_ARG} if that exceeds an int. */
    public int getTrueLb() {
        return inBaseElements("Datatype.getTrueLb", definition("Datatype.getTrueLb").trueLowerBound());
    }

    /** Returns the amount of data in one item, in bytes. */
    public long byteSize() {
        return definition("Datatype.byteSize").size();
    }

    /** Returns the distance from one item to the next, in bytes. */
    public long byteExtent() {
        return definition("Datatype.byteExtent").extent();
    }

    /** Returns the name, which is empty for a derived type until it is set. */
    public String getName() {
        definition("Datatype.getName");
        return name;
    }

    /** Sets the name, cut to fit {@code MPI.MAX_OBJECT_NAME}. A null name is {@code ERR_ARG}. */
    public void setName(String name) {
        try {
            live(this);
            this.name = Names.checked(name);
        } catch (RuntimeException e) {
            throw ErrorScope.WORLD.raise("Datatype.setName", e);
        }
    }

    /** Returns a new key for attributes of datatypes. */
    public static int createKeyval() {
        try {
            return Attributes.createKeyval(Attributes.Owner.DATATYPE);
        } catch (RuntimeException e) {
            throw ErrorScope.WORLD.raise("Datatype.createKeyval", e);
        }
    }

    /** Retires a key, or raises {@code ERR_KEYVAL}. Attributes that have it can still be read and deleted. */
    public static void freeKeyval(int keyval) {
        try {
            Attributes.freeKeyval(Attributes.Owner.DATATYPE, keyval);
        } catch (RuntimeException e) {
            throw ErrorScope.WORLD.raise("Datatype.freeKeyval", e);
        }
    }

    /** Stores the object itself under a key, or raises {@code ERR_KEYVAL}. */
    public void setAttr(int keyval, @Nullable Object value) {
        try {
            live(this);
            attributes.set(keyval, value);
        } catch (RuntimeException e) {
            throw ErrorScope.WORLD.raise("Datatype.setAttr", e);
        }
    }

    /** Returns the object stored under a key, or null if there is none. An invalid key is {@code ERR_KEYVAL}. */
    public @Nullable Object getAttr(int keyval) {
        try {
            live(this);
            return attributes.get(keyval);
        } catch (RuntimeException e) {
            throw ErrorScope.WORLD.raise("Datatype.getAttr", e);
        }
    }

    /** Removes the object stored under a key, if any. An invalid key is {@code ERR_KEYVAL}. */
    public void deleteAttr(int keyval) {
        try {
            live(this);
            attributes.delete(keyval);
        } catch (RuntimeException e) {
            throw ErrorScope.WORLD.raise("Datatype.deleteAttr", e);
        }
    }

    @Override
    public String toString() {
        if (defined == null) {
            return "MPI_DATATYPE_NULL";
        }
        return name.isEmpty() ? defined.toString() : name;
    }

    private static Layout live(@Nullable Datatype type) {
        Job.current();
        return definitionOf(type);
    }

    private static void requireBlocks(int @Nullable [] blockLengths, int @Nullable [] displacements) {
        Arguments.present(blockLengths, "blockLengths");
        Arguments.present(displacements, "displacements");
    }

    private Layout definition(String call) {
        try {
            return live(this);
        } catch (RuntimeException e) {
            throw ErrorScope.WORLD.raise(call, e);
        }
    }

    private int inBaseElements(String call, long bytes) {
        long elements = bytes / base.size();
        if (elements != (int) elements) {
            throw ErrorScope.WORLD.raise(call, ErrorClass.ARG.error("the result, %d, does not fit an int", elements));
        }
        return (int) elements;
    }

    private void makeReady(Layout layout) {
        committed = layout;
        element = layout.element();
        denseSize = layout.isDense() ? layout.size() : 0;
    }

    private Datatype duplicate(String call) {
        Layout layout = definition(call);
        Datatype copy = new Datatype(layout, base, attributes.copy());
        if (committed != null) {
            copy.makeReady(layout);
        }
        return copy;
    }

    private void release() {
        if (element != null && predefined(element) == this) {
            throw ErrorClass.TYPE.error("%s is predefined and cannot be freed", element);
        }
        denseSize = 0;
        element = null;
        wordOpcodes = WordOpcodes.NONE;
        committed = null;
        defined = null;
        attributes.clear();
    }
}
