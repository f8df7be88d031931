package casement.type;

import casement.error.ErrorClass;
import casement.memory.Bytes;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * Moves the items of a buffer to or from their packed form, which is their data back to back, in as many steps as the
 * caller likes. One thread may use a packer at a time. The caller has checked the bounds.
 */
public final class Packer {
    /** The most that is staged at a time between two layouts that are both irregular. */
    private static final int STAGE_BYTES = 8192;

    /** What one thread needs to copy between layouts, so that it allocates nothing. */
    private static final class Scratch {
        static final ThreadLocal<Scratch> OF_THREAD = ThreadLocal.withInitial(Scratch::new);

        final RunCursor reader = new RunCursor();
        final RunCursor writer = new RunCursor();
        final MemorySegment stage = MemorySegment.ofArray(new byte[STAGE_BYTES]);
    }

    private final MemorySegment memory;
    private final long origin;
    private final long total;
    private final @Nullable RunCursor cursor;
    private long done;

    /** Starts at the first byte of the buffer's data. */
    public Packer(TypedBuffer buffer) {
        this(buffer.memory(), 0, buffer.count(), buffer.layout());
    }

    /** Starts at the first byte of {@code count} items, of which the first has its origin at {@code origin}. */
    Packer(MemorySegment memory, long origin, long count, Layout layout) {
        this.memory = memory;
        this.origin = origin;
        this.total = layout.bytes(count);
        this.cursor = layout.isDense() ? null : layout.runs(count);
    }

    /** Returns the bytes not yet packed or unpacked. */
    long remaining() {
        return total - done;
    }

    /** Packs the next bytes into {@code to}, and returns how many: the lesser of {@code maxBytes} and what remained. */
    public long pack(MemorySegment to, long at, long maxBytes) {
        return step(Direction.PACK, to, at, maxBytes);
    }

    /**
     * Unpacks the next bytes out of {@code from}, and returns how many: the lesser of {@code bytes} and what remained.
     */
    public long unpack(MemorySegment from, long at, long bytes) {
        return step(Direction.UNPACK, from, at, bytes);
    }

    private long step(Direction direction, MemorySegment packed, long at, long maxBytes) {
        long bytes = Math.min(maxBytes, remaining());
        if (bytes <= 0) {
            return 0;
        }
        if (cursor == null) {
            direction.copyBlocks(memory, origin + done, 0, packed, at, 0, bytes, 1);
        } else {
            cursor.copy(direction, memory, origin, packed, at, bytes);
        }
        done += bytes;
        return bytes;
    }

    /**
     * Copies all the data of {@code from} to the start of {@code to}, or raises {@code ERR_TRUNCATE} if that is
     * smaller.
     */
    public static void copy(TypedBuffer from, TypedBuffer to) {
        copy(from.memory(), 0, from.count(), from.layout(), to.memory(), 0, to.count(), to.layout());
    }

    /**
     * Does what {@link #copy(TypedBuffer, TypedBuffer)} does, for items whose origins are {@code fromAt} and
     * {@code toAt}.
     */
    public static void copy(
            MemorySegment from,
            long fromAt,
            long fromCount,
            Layout fromLayout,
            MemorySegment to,
            long toAt,
            long toCount,
            Layout toLayout) {
        long bytes = fromLayout.bytes(fromCount);
        long room = toLayout.bytes(toCount);
        if (bytes > room) {
            throw ErrorClass.TRUNCATE.error("%d bytes of data do not fit in %d items of %s", bytes, toCount, toLayout);
        }
        if (bytes == 0) {
            return;
        }
        if (fromLayout.isDense() && toLayout.isDense()) {
            Bytes.copy(from, fromAt, to, toAt, bytes);
        } else if (fromLayout.isDense()) {
            copyPacked(Direction.UNPACK, toLayout.shapeOf(toCount), to, toAt, from, fromAt, bytes);
        } else if (toLayout.isDense()) {
            copyPacked(Direction.PACK, fromLayout.shapeOf(fromCount), from, fromAt, to, toAt, bytes);
        } else {
            copyShapes(from, fromAt, fromLayout.shapeOf(fromCount), to, toAt, toLayout.shapeOf(toCount));
        }
    }

    private static void copyPacked(
            Direction direction,
            Shape shape,
            MemorySegment memory,
            long at,
            MemorySegment packed,
            long packedAt,
            long bytes) {
        if (shape.isLeaf() && shape.bytes() == bytes) {
            direction.copyPatterns(shape, shape.repeats, memory, at + shape.origin, packed, packedAt);
        } else {
            Scratch.OF_THREAD.get().reader.start(shape).copy(direction, memory, at, packed, packedAt, bytes);
        }
    }

    private static void copyShapes(
            MemorySegment from, long fromAt, Shape source, MemorySegment to, long toAt, Shape target) {
        long bytes = source.bytes();
        if (source.isRun()) {
            copyPacked(Direction.UNPACK, target, to, toAt, from, fromAt + source.origin, bytes);
        } else if (target.isRun()) {
            copyPacked(Direction.PACK, source, from, fromAt, to, toAt + target.origin, bytes);
        } else if (source.isStrided() && target.isStrided() && source.patternBytes == target.patternBytes) {
            long first = fromAt + source.origin;
            Strided.copy(
                    from,
                    first,
                    source.stride,
                    to,
                    toAt + target.origin,
                    target.stride,
                    source.patternBytes,
                    source.repeats);
        } else {
            Scratch scratch = Scratch.OF_THREAD.get();
            MemorySegment stage = scratch.stage;
            RunCursor reader = scratch.reader.start(source);
            RunCursor writer = scratch.writer.start(target);
            while (reader.remaining() > 0) {
                long staged = reader.copy(Direction.PACK, from, fromAt, stage, 0, stage.byteSize());
                writer.copy(Direction.UNPACK, to, toAt, stage, 0, staged);
            }
        }
    }
}
