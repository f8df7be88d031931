package casement.shm.heap;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import casement.error.MpiError;
import casement.memory.Block;
import casement.memory.LibraryMemory;
import casement.shm.segment.Segment;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.LongBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class SharedHeapTest {
    private static final int MIB = 1 << 20;

    @Property(tries = 10, seed = "1")
    void blocksAreZeroedAlignedApartAndFoundByAnyOfTheirBytes(@ForAll long seed) throws IOException {
        SharedHeap heap = Heaps.of(512 * MIB);
        try (Segment _ = heap.segment()) {
            churn(heap, new Random(seed), 22);
            assertThat(heap.allocate(256 * MIB).size()).isEqualTo(256 * MIB);
        }
    }

    @Test
    @Timeout(60)
    void threadsAllocateAndFreeAtOnce() throws Exception {
        SharedHeap heap = Heaps.of(512 * MIB);
        try (Segment _ = heap.segment();
                ExecutorService threads = Executors.newCachedThreadPool()) {
            List<Callable<Void>> work = new ArrayList<>();
            for (int seed = 0; seed < 4; seed++) {
                Random random = new Random(seed);
                work.add(() -> {
                    for (int round = 0; round < 5; round++) {
                        churn(heap, random, 16);
                    }
                    return null;
                });
            }
            for (Future<Void> done : threads.invokeAll(work)) {
                done.get();
            }
        }
    }

    @Test
    void aMillionSmallBlocksTakeLittleMoreThanTheirSizeAndGiveItAllBack() throws IOException {
        SharedHeap heap = Heaps.of(66 * MIB);
        try (Segment _ = heap.segment()) {
            Block[] blocks = new Block[1_000_000];
            Arrays.setAll(blocks, _ -> heap.allocate(48));
            Arrays.stream(blocks).forEach(Block::free);

            Block[] windows = new Block[10_000];
            Arrays.setAll(windows, _ -> heap.allocate(2100));
            assertThat(Arrays.stream(windows).mapToLong(Block::offset)).doesNotHaveDuplicates();
            assertThat(heap.allocate(16 * MIB).size()).isEqualTo(16 * MIB);
        }
    }

    @Test
    void aFreedBlockIsNotReusedWhileItIsPinned() {
        assertThat(LibraryMemory.source()).isInstanceOf(SharedHeap.class);
        Block block = LibraryMemory.allocate(3000);
        MemorySegment view = block.view();
        assertThat(LibraryMemory.offsetOf(view.asSlice(8))).isEqualTo(block.offset() + 8);
        assertThat(LibraryMemory.pin(view)).isSameAs(block);

        block.free();
        assertThatIllegalStateException().isThrownBy(() -> view.get(JAVA_BYTE, 0));
        assertThat(LibraryMemory.allocate(3000).offset()).isNotEqualTo(block.offset());

        block.unpin();
        assertThat(LibraryMemory.allocate(3000).offset()).isEqualTo(block.offset());
    }

    @Test
    void aViewOfAPeersMemoryEndsWithTheBlock() {
        Block own = LibraryMemory.allocate(64);
        Block peers = LibraryMemory.allocate(64);
        MemorySegment view = own.viewOf(peers.memory());
        view.set(JAVA_LONG, 0, 5);
        own.free();
        assertThatIllegalStateException().isThrownBy(() -> view.get(JAVA_LONG, 0));
        assertThat(peers.memory().get(JAVA_LONG, 0)).isEqualTo(5);
    }

    @Test
    void aFullHeapNamesItsSettingAndStaysUsable() throws IOException {
        SharedHeap heap = Heaps.of(16 * MIB);
        try (Segment _ = heap.segment()) {
            heap.allocate(10 * MIB).free();
            assertThatThrownBy(() -> heap.allocate(17 * MIB))
                    .isInstanceOf(MpiError.class)
                    .hasMessageContainingAll(17 * MIB + " bytes", 16 * MIB + " bytes", "shmem_heap_mib");
            assertThat(heap.allocate(14 * MIB).size()).isEqualTo(14 * MIB);
        }
    }

    @Test
    void anAllocationThatOthersOvertakeGivesBackWhatItHadTaken() throws IOException {
        AtomicLong available = new AtomicLong(200L * MIB);
        AtomicLong takenByOthersPerLook = new AtomicLong(20L * MIB);
        SharedHeap heap = Heaps.of(64 * MIB, () -> available.getAndAdd(-takenByOthersPerLook.get()));
        try (Segment _ = heap.segment()) {
            assertThatThrownBy(() -> heap.allocate(60 * MIB)).hasMessageContaining("cannot allocate " + 60 * MIB);

            available.set(200L * MIB);
            takenByOthersPerLook.set(0);
            assertThat(heap.allocate(60 * MIB).size()).isEqualTo(60 * MIB);
        }
    }

    @Test
    void droppedBuffersMakeRoomButAViewKeepsItsBuffer() throws IOException {
        SharedHeap heap = Heaps.of(16 * MIB);
        try (Segment _ = heap.segment()) {
            LongBuffer tiny = heap.newBuffer(8).asLongBuffer().put(0, 11);
            MemorySegment large = MemorySegment.ofBuffer(heap.newBuffer(MIB).slice(8, 8));
            large.set(JAVA_LONG, 0, 12);
            for (int i = 0; i < 2_000_000; i++) {
                heap.newBuffer(8).putLong(0, -1);
            }
            for (int i = 0; i < 40; i++) {
                MemorySegment.ofBuffer(heap.newBuffer(MIB)).fill((byte) -1);
            }
            assertThat(tiny.get(0)).isEqualTo(11);
            assertThat(large.get(JAVA_LONG, 0)).isEqualTo(12);
        }
    }

    @Test
    void buffersThatShareAChunkAreApartAndAligned() {
        List<ByteBuffer> buffers = new ArrayList<>();
        for (int bytes = 0; bytes < 300; bytes++) {
            MemorySegment memory = MemorySegment.ofBuffer(LibraryMemory.newBuffer(bytes));
            assertThat(memory.address() % 16).isZero();
            assertFilled(memory, (byte) 0);
            buffers.add(memory.fill((byte) bytes).asByteBuffer());
        }
        buffers.forEach(buffer -> assertFilled(MemorySegment.ofBuffer(buffer), (byte) buffer.capacity()));
    }

    /** Allocates and frees at random, and frees the rest at the end. Each block is filled with a mark of its own. */
    private static void churn(SharedHeap heap, Random random, int maxSizeBits) {
        List<Block> live = new ArrayList<>();
        for (int step = 0; step < 600 || !live.isEmpty(); step++) {
            if (step < 600 && (live.isEmpty() || random.nextInt(3) < 2)) {
                int bytes = random.nextInt(2 << random.nextInt(maxSizeBits));
                Block block = heap.allocate(bytes);
                assertThat(block.memory().address()).isEqualTo(heap.heap().address() + block.offset());
                assertThat(block.offset() % (bytes > 16_384 ? 4096 : 64)).isZero();
                assertFilled(block.memory(), (byte) 0);
                block.memory().fill(mark(block));
                live.add(block);
            } else {
                Block block = live.remove(random.nextInt(live.size()));
                long start = block.memory().address();
                assertThat(heap.blockAt(start)).isSameAs(block);
                assertThat(heap.blockAt(start + Math.max(0, block.size() - 1))).isSameAs(block);
                assertFilled(block.memory(), mark(block));
                block.free();
            }
        }
    }

    private static byte mark(Block block) {
        return (byte) (1 + block.offset() / 64 % 251);
    }

    private static void assertFilled(MemorySegment memory, byte value) {
        MemorySegment expected = MemorySegment.ofArray(new byte[(int) memory.byteSize()]).fill(value);
        assertThat(memory.mismatch(expected)).isEqualTo(-1);
    }
}
