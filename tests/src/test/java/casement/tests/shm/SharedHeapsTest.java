package casement.tests.shm;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import casement.job.Job;
import casement.memory.LibraryMemory;
import casement.os.Headroom;
import java.lang.foreign.MemorySegment;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import mpi.Intracomm;
import mpi.MPI;
import mpi.junit.MpiTest;
import org.junit.jupiter.api.Tag;

class SharedHeapsTest {
    @MpiTest(ranks = 4)
    @MpiTest(ranks = 4, nodes = 2)
    void ranksReadEachOthersBuffersOnANodeAndOnlyThere() {
        Intracomm world = MPI.COMM_WORLD;
        MemorySegment own = MemorySegment.ofBuffer(MPI.newLongBuffer(1).put(0, 100 + world.getRank()));
        long[] offsets = new long[world.getSize()];
        world.allGather(new long[] {LibraryMemory.offsetOf(own)}, 1, MPI.LONG, offsets, 1, MPI.LONG);
        for (int peer = 0; peer < world.getSize(); peer++) {
            assertThat(LibraryMemory.shares(peer)).isEqualTo(nodeOf(peer) == nodeOf(world.getRank()));
            if (LibraryMemory.shares(peer)) {
                assertThat(LibraryMemory.peerHeap(peer).get(JAVA_LONG, offsets[peer])).isEqualTo(100 + peer);
            }
        }
        world.barrier();
        assertThat(own.get(JAVA_LONG, 0)).isEqualTo(100 + world.getRank());
    }

    @Tag("long")
    @MpiTest(timeoutSeconds = 120)
    void aPeerReachesTheEndOfABlockOfMoreThanFourGibibytes() {
        Intracomm world = MPI.COMM_WORLD;
        long bytes = (4L << 30) + Long.BYTES;
        long[] room = {Headroom.ofThisProcess().getAsLong()};
        world.bcast(room, 1, MPI.LONG, 0);
        assumeTrue(room[0] > 2 * bytes, "needs 8 GiB of free memory");

        MemorySegment block = MPI.allocMem(world.getRank() == 0 ? bytes : 0);
        long[] offset = {LibraryMemory.offsetOf(block)};
        world.bcast(offset, 1, MPI.LONG, 0);
        if (world.getRank() == 1) {
            LibraryMemory.peerHeap(0).set(JAVA_LONG, offset[0] + bytes - Long.BYTES, 7);
        }
        world.barrier();
        if (world.getRank() == 0) {
            assertThat(block.get(JAVA_LONG, bytes - Long.BYTES)).isEqualTo(7);
            assertThat(block.get(JAVA_LONG, 0)).isZero();
        }
        MPI.freeMem(block);
    }

    /** Processor time, unlike elapsed time, does not grow on a loaded machine. */
    @MpiTest
    void aRankThatWaitsForLongSleepsAndStillAnswers() throws InterruptedException {
        Intracomm world = MPI.COMM_WORLD;
        Duration wait = Duration.ofSeconds(2);
        int[] message = {world.getRank() == 0 ? 42 : 0};
        world.barrier();
        if (world.getRank() == 0) {
            Thread.sleep(wait);
            world.send(message, 1, MPI.INT, 1, 0);
        } else {
            long before = processorNanos();
            world.recv(message, 1, MPI.INT, 0, 0);
            assertThat(Duration.ofNanos(processorNanos() - before)).isLessThan(wait.dividedBy(10));
            assertThat(message).containsExactly(42);
        }
    }

    private static int nodeOf(int rank) {
        return Job.current().bootstrap().nodeOf(rank);
    }

    /** Of this thread and the library's, but not the compiler's. */
    private static long processorNanos() {
        return Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> thread.equals(Thread.currentThread()) || thread.getName().startsWith("casement-"))
                .mapToLong(thread -> ManagementFactory.getThreadMXBean().getThreadCpuTime(thread.threadId()))
                .sum();
    }
}
