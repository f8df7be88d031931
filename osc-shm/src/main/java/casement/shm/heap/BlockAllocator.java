package casement.shm.heap;

import static org.agrona.BitUtil.CACHE_LINE_LENGTH;

import casement.memory.Block;
import casement.memory.MemoryBudget;
import casement.shm.segment.Segment;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.function.IntFunction;
import org.agrona.BitUtil;
import org.jspecify.annotations.Nullable;

/**
 * Carves blocks out of a segment. Thread-safe.
 *
 * <p>Small blocks share spans by size class, and cost no system call. Classes are whole cache lines, four to each
 * doubling. A larger block has a span to itself.
 */
final class BlockAllocator {
    private static final int MAX_SMALL_BYTES = Pages.GRANULE;
    private static final int SMALL_SPAN_BYTES = 4 * MAX_SMALL_BYTES;

    private final MemorySegment heap;
    private final Pages pages;
    private final SpanTable spans;

    /** The heads of the lists of spans with room, by slot size in cache lines. */
    private final @Nullable Span[] spansWithRoom = new Span[MAX_SMALL_BYTES / CACHE_LINE_LENGTH + 1];

    BlockAllocator(Segment segment, MemoryBudget budget) {
        heap = segment.memory();
        pages = new Pages(segment, budget);
        spans = new SpanTable(heap.byteSize());
    }

    /** The heap space that a block of this size takes. */
    static long slotBytes(long bytes) {
        if (bytes > MAX_SMALL_BYTES) {
            return Pages.runBytes(bytes);
        }
        long step = Math.max(CACHE_LINE_LENGTH, Long.highestOneBit(bytes) / 4);
        return BitUtil.align(Math.max(bytes, 1), step);
    }

    synchronized Block allocate(long bytes) {
        long slotBytes = slotBytes(bytes);
        if (slotBytes > MAX_SMALL_BYTES) {
            return occupy(newSpan(bytes, slotBytes), bytes);
        }
        Span span = spansWithRoom[sizeClass(slotBytes)];
        if (span == null) {
            span = newSpan(SMALL_SPAN_BYTES, slotBytes);
            link(span);
        }
        Block block = occupy(span, bytes);
        if (span.isFull()) {
            unlink(span);
        }
        block.memory().fill((byte) 0);
        return block;
    }

    /** See {@link SharedHeap#setAside}. */
    synchronized IntFunction<MemorySegment> setAside(long bytes, int ranks) {
        long stride = Pages.runBytes(bytes);
        long first = pages.setAside(stride * ranks, ranks);
        return new IntFunction<>() {
            @Override
            public MemorySegment apply(int index) {
                return populate(first + index * stride, stride).asSlice(0, bytes);
            }
        };
    }

    /** Needs no lock, so that pinning stays cheap. */
    @Nullable Block blockAt(long address) {
        long offset = address - heap.address();
        if (offset < 0 || offset >= heap.byteSize()) {
            return null;
        }
        Span span = spans.at(offset);
        return span == null ? null : span.blockAt(offset);
    }

    private synchronized MemorySegment populate(long offset, long bytes) {
        pages.populate(offset, bytes);
        return heap.asSlice(offset, bytes);
    }

    private Span newSpan(long bytes, long slotBytes) {
        Span span = new Span(pages.take(bytes), Pages.runBytes(bytes), slotBytes);
        spans.add(span);
        return span;
    }

    private Block occupy(Span span, long bytes) {
        Block block = new HeapBlock(span, span.nextOffset(), bytes);
        span.occupy(block);
        return block;
    }

    private synchronized void takeBack(Span span, Block block) {
        boolean small = span.slotBytes() <= MAX_SMALL_BYTES;
        if (small && span.isFull()) {
            link(span);
        }
        span.vacate(block);
        // A class keeps its last span, or one block that comes and goes would make and drop a span each time.
        boolean lastOfClass = small && span.previous == null && span.next == null;
        if (span.isEmpty() && !lastOfClass) {
            if (small) {
                unlink(span);
            }
            spans.remove(span);
            pages.give(span.offset(), span.bytes());
        }
    }

    private void link(Span span) {
        int sizeClass = sizeClass(span.slotBytes());
        span.next = spansWithRoom[sizeClass];
        if (span.next != null) {
            span.next.previous = span;
        }
        spansWithRoom[sizeClass] = span;
    }

    private void unlink(Span span) {
        if (span.previous == null) {
            spansWithRoom[sizeClass(span.slotBytes())] = span.next;
        } else {
            span.previous.next = span.next;
        }
        if (span.next != null) {
            span.next.previous = span.previous;
        }
        span.previous = null;
        span.next = null;
    }

    private static int sizeClass(long slotBytes) {
        return (int) slotBytes / CACHE_LINE_LENGTH;
    }

    private final class HeapBlock extends Block {
        private final Span span;

        HeapBlock(Span span, long offset, long bytes) {
            super(offset, heap.asSlice(offset, bytes));
            this.span = span;
        }

        @Override
        protected void release() {
            takeBack(span, this);
        }

        @Override
        @SuppressWarnings("restricted")
        protected MemorySegment confine(MemorySegment libraryMemory, Arena lifetime) {
            return libraryMemory.reinterpret(lifetime, null);
        }
    }
}
