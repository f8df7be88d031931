package casement.tests.load;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;

import casement.tests.Launch;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.UnpooledByteBufAllocator;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.LongStream;
import mpi.MPI;
import mpi.Request;
import mpi.Win;
import mpi.junit.Placement;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** An origin that outruns its target is held back. On one node, the window's array makes it use the rings. */
class BoundedMemoryTest {
    @ParameterizedTest
    @ValueSource(ints = {1, 2})
    void floodsFitInASmallHeapAndLeakNoBuffer(int nodes) {
        Launch.of(Placement.of(2).onNodes(nodes))
                .with("-Xmx48m", "-XX:MaxDirectMemorySize=16m", "-Dio.netty.leakDetection.level=paranoid")
                .run(Flood.class)
                .succeeded();
    }

    static final class Flood {
        private static final int PUTS = 10_000_000;
        private static final int GETS = 1_000;
        private static final int GET_BYTES = 128 << 10;
        private static final int SLOTS = GET_BYTES / Long.BYTES;

        public static void main(String[] args) throws InterruptedException {
            List<String> leaks = new CopyOnWriteArrayList<>();
            ByteBufUtil.setLeakListener((_, records) -> leaks.add(records));
            MPI.Init(args);
            int peer = 1 - MPI.COMM_WORLD.getRank();
            long[] slots = new long[SLOTS];
            try (Win win = Win.create(MemorySegment.ofArray(slots), Long.BYTES, MPI.INFO_NULL, MPI.COMM_WORLD)) {
                win.fence(0);
                long[] value = new long[1];
                for (int i = 0; i < PUTS && peer == 1; i++) {
                    value[0] = i % SLOTS;
                    win.put(value, 1, MPI.LONG, peer, value[0], 1, MPI.LONG);
                }
                win.fence(0);
                assertThat(slots).isEqualTo(peer == 0 ? LongStream.range(0, SLOTS).toArray() : new long[SLOTS]);
                MemorySegment library = MPI.allocMem((long) GETS * GET_BYTES);
                getMany(win, peer, library);
                MPI.freeMem(library);
                // Results for confined memory are staged on the Java heap whenever another thread takes them in.
                try (Arena confined = Arena.ofConfined()) {
                    getMany(win, peer, confined.allocate((long) GETS * GET_BYTES, Long.BYTES));
                    getWithoutEverFlushing(win, peer, confined.allocate(GET_BYTES, Long.BYTES));
                }
            }
            MPI.Finalize();
            assertNoLeaks(leaks);
        }

        private static void getMany(Win win, int peer, MemorySegment into) {
            for (long i = 0; i < GETS; i++) {
                win.get(into.asSlice(i * GET_BYTES), SLOTS, MPI.LONG, peer, 0, SLOTS, MPI.LONG);
            }
            win.fence(0);
            for (long i = 1; i <= GETS; i++) {
                assertEquals(peer * (SLOTS - 1L), into.getAtIndex(JAVA_LONG, i * SLOTS - 1));
            }
        }

        private static void getWithoutEverFlushing(Win win, int peer, MemorySegment into) throws InterruptedException {
            try (Win.Epoch _ = win.lockAll(0)) {
                for (int i = 0; i < GETS / 2; i++) {
                    Request request = win.rGet(into, SLOTS, MPI.LONG, peer, 0, SLOTS, MPI.LONG);
                    Thread.sleep(2);
                    request.waitFor();
                    assertEquals(peer * (SLOTS - 1L), into.getAtIndex(JAVA_LONG, SLOTS - 1));
                }
            }
        }

        /** The detector reports only after a collection, so one deliberate leak shows when it has had its chance. */
        private static void assertNoLeaks(List<String> leaks) {
            UnpooledByteBufAllocator allocator = UnpooledByteBufAllocator.DEFAULT;
            assertEquals(0, allocator.metric().usedDirectMemory());
            allocator.directBuffer(1).touch("deliberate");
            while (leaks.stream().noneMatch(records -> records.contains("deliberate"))) {
                System.gc();
                allocator.directBuffer(1).release();
            }
            assertThat(leaks).hasSize(1);
        }
    }
}
