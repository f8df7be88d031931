package casement.tests.coll;

import static casement.tests.Errors.assertError;
import static org.assertj.core.api.Assertions.assertThat;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.util.Arrays;
import java.util.SplittableRandom;
import mpi.Datatype;
import mpi.Intracomm;
import mpi.MPI;
import mpi.Request;
import mpi.junit.MpiTest;
import org.junit.jupiter.api.Test;

/** Unusual buffers and datatypes, and bad arguments. */
@MpiTest(ranks = 3)
class BuffersTest {
    @OnEveryPlacement
    void floatingPointSumsHaveTheSameBitsOnEveryRankAndInEveryForm() {
        Intracomm world = MPI.COMM_WORLD;
        for (int count : new int[] {3, 20_000}) {
            double[] mine = new SplittableRandom(world.getRank()).doubles(count).map(x -> Math.exp(40 * x)).toArray();
            double[] first = new double[count];
            world.allReduce(mine, first, count, MPI.DOUBLE, MPI.SUM);
            world.bcast(first, count, MPI.DOUBLE, 0);
            double[] again = mine.clone();
            world.allReduce(again, count, MPI.DOUBLE, MPI.SUM);
            world.iAllReduce(mine, count, MPI.DOUBLE, MPI.SUM).waitFor();
            assertThat(Arrays.mismatch(again, first)).isEqualTo(-1);
            assertThat(Arrays.mismatch(mine, first)).isEqualTo(-1);
        }
    }

    @Test
    void reducesPairsWithPaddingAndLeavesThePadding() {
        int rank = MPI.COMM_WORLD.getRank();
        int count = 3000;
        ByteBuffer pairs = MPI.newByteBuffer(16 * count);
        for (int i = 0; i < count; i++) {
            pairs.putDouble(16 * i, (rank + i) % 3).putInt(16 * i + 8, rank).putInt(16 * i + 12, -rank);
        }
        MPI.COMM_WORLD.allReduce(pairs, count, MPI.DOUBLE_INT, MPI.MINLOC);
        for (int i = 0; i < count; i++) {
            assertThat(new double[] {pairs.getDouble(16 * i), pairs.getInt(16 * i + 8), pairs.getInt(16 * i + 12)})
                    .containsExactly(0, Math.floorMod(-i, 3), -rank);
        }
    }

    @Test
    void takesArraysOfBooleans() {
        int rank = MPI.COMM_WORLD.getRank();
        boolean[] flags = {true, rank == 1, false};
        MPI.COMM_WORLD.iAllReduce(flags, 3, MPI.BOOLEAN, MPI.LOR).waitFor();
        assertThat(flags).containsExactly(true, true, false);
        boolean[] all = {false, true, false, true, false};
        MPI.COMM_WORLD.allGatherv(
                new boolean[] {rank != 0}, 1, MPI.BOOLEAN, all, new int[] {1, 1, 1}, new int[] {4, 2, 0}, MPI.BOOLEAN);
        assertThat(all).containsExactly(true, true, true, true, false);
    }

    @Test
    void sendAndReceiveBuffersMayOverlap() {
        int rank = MPI.COMM_WORLD.getRank();
        int count = 5000;
        IntBuffer data = MPI.newIntBuffer(3 * count);
        for (int i = 0; i < 3 * count; i++) {
            data.put(i, 10 * rank + i / count);
        }
        MPI.COMM_WORLD.allToAll(data, count, MPI.INT, data, count, MPI.INT);
        for (int i = 0; i < 3 * count; i++) {
            assertThat(data.get(i)).isEqualTo(10 * (i / count) + rank);
        }
        int[] values = {1, 2, 3};
        MPI.COMM_WORLD.allReduce(values, MPI.slice(values, 1), 2, MPI.INT, MPI.SUM);
        assertThat(values).containsExactly(1, 3, 6);
    }

    @Test
    void aResizedColumnTypeTransposes() {
        int rank = MPI.COMM_WORLD.getRank();
        try (Datatype column = Datatype.createResized(Datatype.createVector(2, 1, 3, MPI.INT), 0, Integer.BYTES)) {
            column.commit();
            int[] matrix = new int[6];
            MPI.COMM_WORLD.allGather(new int[] {rank, 10 + rank}, 2, MPI.INT, matrix, 1, column);
            assertThat(matrix).containsExactly(0, 1, 2, 10, 11, 12);
        }
    }

    @Test
    void aPendingCallKeepsItsMemoryAndCannotBeCancelled() {
        Intracomm world = MPI.COMM_WORLD;
        MemorySegment memory = MPI.allocMem(8);
        if (world.getRank() != 0) {
            world.recv(null, 0, MPI.INT, 0, 0);
        }
        Request pending = world.iAllReduce(memory, 1, MPI.LONG, MPI.SUM);
        if (world.getRank() == 0) {
            assertThat(pending.test()).isFalse();
            assertError(MPI.ERR_BASE, () -> MPI.freeMem(memory));
            assertError(MPI.ERR_REQUEST, pending::cancel);
            world.send(null, 0, MPI.INT, 1, 0);
            world.send(null, 0, MPI.INT, 2, 0);
        }
        pending.waitFor();
        MPI.freeMem(memory);
    }

    @Test
    void anArenaThatClosesUnderAPendingCallFailsEveryRank() {
        try (Intracomm comm = MPI.COMM_WORLD.dup()) {
            @SuppressWarnings("MustBeClosedChecker") // closing it is a step of the test
            Arena arena = Arena.ofShared();
            MemorySegment memory = arena.allocate(8);
            if (comm.getRank() == 0) {
                Request pending = comm.iAllReduce(memory, 1, MPI.LONG, MPI.SUM);
                arena.close();
                MPI.COMM_WORLD.barrier();
                assertError(MPI.ERR_BUFFER, pending::waitFor);
            } else {
                MPI.COMM_WORLD.barrier();
                assertError(
                        MPI.ERR_BUFFER, () -> comm.iAllReduce(memory, 1, MPI.LONG, MPI.SUM).waitFor(), "world rank 0");
                arena.close();
            }
        }
    }

    @Test
    void aRefusedCallWritesNothingAndLeavesTheCommunicatorUsable() {
        Intracomm world = MPI.COMM_WORLD;
        int[] three = {7, 7, 7};
        int[] ones = {1, 1, 1};
        int[] places = {0, 1, 2};
        int otherRank = (world.getRank() + 1) % 3;
        assertError(MPI.ERR_ROOT, () -> world.bcast(three, 1, MPI.INT, 3), "Comm.bcast", "root 3");
        assertError(MPI.ERR_ROOT, () -> world.iReduce(three, 1, MPI.INT, MPI.SUM, -1), "Comm.iReduce", "-1");
        assertError(MPI.ERR_ROOT, () -> world.gatherv(three, ones, places, MPI.INT, -1));
        assertError(MPI.ERR_COUNT, () -> world.allGather(three, -1, MPI.INT), "-1");
        assertError(MPI.ERR_COUNT, () -> world.allGatherv(three, new int[] {1, -2, 1}, places, MPI.INT), "-2");
        assertError(MPI.ERR_TYPE, () -> world.bcast(three, 1, MPI.DATATYPE_NULL, 0));
        assertError(MPI.ERR_TYPE, () -> world.bcast(three, 1, Datatype.createContiguous(1, MPI.INT), 0));
        assertError(MPI.ERR_OP, () -> world.allReduce(three, 1, MPI.FLOAT, MPI.BAND), "BAND");
        assertError(MPI.ERR_OP, () -> world.scan(three, 1, MPI.INT, MPI.REPLACE), "REPLACE");
        assertError(MPI.ERR_OP, () -> world.allReduce(three, 1, MPI.INT, null));
        assertError(MPI.ERR_BUFFER, () -> world.allGather(ones, 2, MPI.INT, three, 2, MPI.INT), "12 bytes", "24");
        assertError(
                MPI.ERR_BUFFER, () -> world.allGatherv(three, ones, new int[] {0, 1, 3}, MPI.INT), "12 bytes", "16");
        assertError(MPI.ERR_BUFFER, () -> world.allGatherv(three, ones, new int[] {0, 1, -1}, MPI.INT), "part 2");
        assertError(
                MPI.ERR_BUFFER,
                () -> world.allToAll(three, Integer.MAX_VALUE, MPI.INT, ones, Integer.MAX_VALUE, MPI.INT));
        assertError(MPI.ERR_BUFFER, () -> world.allReduce(new Integer[1], 1, MPI.INT, MPI.SUM), "Integer[]");
        assertError(MPI.ERR_BUFFER, () -> world.allReduce(three, null, 1, MPI.INT, MPI.SUM), "null");
        assertError(
                MPI.ERR_BUFFER,
                () -> world.bcast(IntBuffer.wrap(three).asReadOnlyBuffer(), 1, MPI.INT, otherRank),
                "read-only");
        ByteOrder foreign =
                ByteOrder.nativeOrder() == ByteOrder.BIG_ENDIAN ? ByteOrder.LITTLE_ENDIAN : ByteOrder.BIG_ENDIAN;
        assertError(
                MPI.ERR_BUFFER,
                () -> world.allReduce(ByteBuffer.allocate(4).order(foreign), three, 1, MPI.INT, MPI.SUM),
                "byte order");
        assertError(
                MPI.ERR_ARG, () -> world.allGatherv(three, new int[2], places, MPI.INT), "3 receive counts", "got 2");
        assertError(
                MPI.ERR_ARG,
                () -> world.allToAllv(ones, ones, null, MPI.INT, three, ones, places, MPI.INT),
                "send displacements");
        assertError(
                MPI.ERR_ARG, () -> world.allToAllw(ones, ones, places, null, three, ones, places, null), "datatypes");
        assertError(MPI.ERR_ARG, () -> world.reduceScatter(three, null, MPI.INT, MPI.SUM), "counts");
        assertError(MPI.ERR_ARG, () -> world.scatterv(three, ones, places, MPI.INT, otherRank), "only the root");
        assertError(MPI.ERR_ARG, () -> world.gatherv(three, 1, MPI.INT, world.getRank()), "the root");
        assertError(MPI.ERR_TRUNCATE, () -> world.allGather(ones, 2, MPI.INT, three, 1, MPI.INT), "8 bytes", "4");
        assertThat(three).containsOnly(7);

        world.bcast(world.getRank() == 0 ? IntBuffer.wrap(ones).asReadOnlyBuffer() : three, 3, MPI.INT, 0);
        world.allReduce(null, null, 0, MPI.INT, MPI.SUM);
        assertThat(three).containsOnly(world.getRank() == 0 ? 7 : 1);
    }
}
