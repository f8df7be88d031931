package casement.tests.p2p;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.foreign.MemorySegment;
import java.util.Random;
import mpi.MPI;
import mpi.Status;

/** What the message tests share. The ranks form a ring, so that most tests work on any number of them. */
final class World {
    /** Longer than an eager message on any link. */
    static final int LONG = 300_001;

    private static final int SIGNAL_TAG = 30_000;

    private World() {}

    static int rank() {
        return MPI.COMM_WORLD.getRank();
    }

    static int size() {
        return MPI.COMM_WORLD.getSize();
    }

    static int next() {
        return (rank() + 1) % size();
    }

    static int previous() {
        return (rank() + size() - 1) % size();
    }

    static void signal(int rank) {
        MPI.COMM_WORLD.send(null, 0, MPI.BYTE, rank, SIGNAL_TAG);
    }

    /** Returns after everything that the rank sent before its signal has arrived. */
    static void awaitSignal(int rank) {
        MPI.COMM_WORLD.recv(null, 0, MPI.BYTE, rank, SIGNAL_TAG);
    }

    static void sendInt(int value, int dest, int tag) {
        MPI.COMM_WORLD.send(new int[] {value}, 1, MPI.INT, dest, tag);
    }

    static int receiveInt(int source, int tag) {
        int[] value = new int[1];
        MPI.COMM_WORLD.recv(value, 1, MPI.INT, source, tag);
        return value[0];
    }

    static byte[] pattern(int length, long seed) {
        byte[] bytes = new byte[length];
        new Random(seed).nextBytes(bytes);
        return bytes;
    }

    static void assertStartsWith(MemorySegment memory, byte[] expected) {
        assertThat(memory.asSlice(0, expected.length).mismatch(MemorySegment.ofArray(expected)))
                .as("the first wrong byte of %d", expected.length)
                .isEqualTo(-1);
    }

    static void assertStatus(Status status, int source, int tag, int bytes) {
        assertThat(new int[] {status.getSource(), status.getTag(), status.getCount(MPI.BYTE)})
                .as("source, tag and bytes")
                .containsExactly(source, tag, bytes);
    }
}
