package casement.tests.conformance;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.LongStream;
import mpi.MPI;
import mpi.Request;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.provider.MethodSource;

/** What may serve as an origin or result buffer, and when it is the caller's again. */
@MethodSource(Setup.ONE_PER_PATH)
class OriginBufferTest extends WindowSuite {
    private static List<IntFunction<Object>> containers(Arena confined) {
        return List.of(
                byte[]::new,
                bytes -> new short[bytes / 2],
                bytes -> new char[bytes / 2],
                bytes -> new int[bytes / 4],
                bytes -> new float[bytes / 4],
                bytes -> new long[bytes / 8],
                bytes -> new double[bytes / 8],
                bytes -> ByteBuffer.allocate(bytes).position(3).limit(5),
                bytes -> MPI.slice(new int[bytes / 4 + 5], 5),
                ByteBuffer::allocateDirect,
                bytes -> MPI.newLongBuffer(bytes / 8).position(1),
                bytes -> MemorySegment.ofArray(new int[bytes / 4]),
                bytes -> confined.allocate(bytes + 1L).asSlice(1));
    }

    @Test
    void everyContainerIsRawBytesFromIndexZero() {
        for (int bytes : new int[] {8, 40_000}) {
            open(3L * bytes);
            try (Arena confined = Arena.ofConfined()) {
                containers(confined)
                        .forEach(container -> copyThrough(container.apply(bytes), container.apply(bytes), bytes));
            }
        }
    }

    /** Reads the next rank's first third into each container, and writes it back to its other two thirds. */
    private void copyThrough(Object plain, Object atomic, int bytes) {
        byte[] data = pattern(rank, bytes);
        store(MemorySegment.ofArray(data));
        epoch(() -> {
            win.get(plain, bytes, MPI.BYTE, next, at(next, 0), bytes, MPI.BYTE);
            win.getAccumulate(
                    null, 0, MPI.BYTE, atomic, bytes, MPI.BYTE, next, at(next, 0), bytes, MPI.BYTE, MPI.NO_OP);
            win.flushLocal(next);
            win.put(plain, bytes, MPI.BYTE, next, at(next, bytes), bytes, MPI.BYTE);
            win.accumulate(atomic, bytes, MPI.BYTE, next, at(next, 2L * bytes), bytes, MPI.BYTE, MPI.BXOR);
        });
        byte[] expected = ByteBuffer.allocate(3 * bytes).put(data).put(data).put(data).array();
        assertArrayEquals(expected, localBytes(), plain.getClass().getName());
    }

    @Test
    void booleanArraysTravel() {
        open(20);
        boolean[] sent = new boolean[20];
        sent[rank] = true;
        sent[19] = true;
        boolean[] back = new boolean[20];
        epoch(() -> {
            win.put(sent, 20, MPI.BOOLEAN, next, at(next, 0), 20, MPI.BOOLEAN);
            win.flush(next);
            win.get(back, 20, MPI.BOOLEAN, next, at(next, 0), 20, MPI.BOOLEAN);
        });
        assertArrayEquals(sent, back);
        assertEquals(1, localBytes()[previous]);
    }

    @Test
    void aBufferMayBeOverwrittenOnceItsOperationIsLocallyComplete() {
        for (int count : new int[] {1, 300_000}) {
            open(8L * count);
            long[] values = new long[count];
            List<Runnable> ways =
                    List.of(
                            () -> win.rPut(values, count, MPI.LONG, next, at(next, 0), count, MPI.LONG).waitFor(),
                            () ->
                                    win.rAccumulate(
                                                    values,
                                                    count,
                                                    MPI.LONG,
                                                    next,
                                                    at(next, 0),
                                                    count,
                                                    MPI.LONG,
                                                    MPI.SUM)
                                            .waitFor(),
                            () -> {
                                put(next, 0, values);
                                win.flushLocal(next);
                            },
                            () -> {
                                win.accumulate(values, count, MPI.LONG, next, at(next, 0), count, MPI.LONG, MPI.SUM);
                                win.flushLocalAll();
                            });
            long[] expected = LongStream.rangeClosed(1, count).toArray();
            for (Runnable way : ways) {
                local.fill((byte) 0);
                System.arraycopy(expected, 0, values, 0, count);
                epoch(() -> {
                    way.run();
                    Arrays.fill(values, -1);
                });
                assertArrayEquals(expected, localLongs(), "way " + ways.indexOf(way));
            }
        }
    }

    @Test
    void requestsCompleteWithoutAFlush() {
        open(16);
        store(0, 10 + rank);
        store(8, 20 + rank);
        long[] got = new long[1];
        long[] old = new long[1];
        epoch(() -> {
            Request[] requests = {
                win.rGet(got, 1, MPI.LONG, next, at(next, 0), 1, MPI.LONG),
                win.rGetAccumulate(
                        new long[] {5}, 1, MPI.LONG, old, 1, MPI.LONG, next, at(next, 8), 1, MPI.LONG, MPI.SUM)
            };
            while (!Request.testAll(requests)) {
                Thread.yield();
            }
            assertEquals(10 + next, got[0]);
            assertEquals(20 + next, old[0]);
        });
        assertEquals(25 + rank, load(8));
    }

    @Test
    void closingTheEpochCompletesRequestsThatAreWaitedForLater() {
        open(8);
        store(0, 10 + rank);
        for (Sync sync : Sync.values()) {
            long[] got = new long[1];
            Request[] requests = new Request[3];
            epoch(sync, () -> requests[0] = win.rGet(got, 1, MPI.LONG, next, at(next, 0), 1, MPI.LONG));
            assertEquals(10 + next, got[0], sync.name());
            got[0] = -1;
            requests[1] = world.iRecv(new int[1], 1, MPI.INT, previous, 0);
            requests[2] = world.iSend(new int[1], 1, MPI.INT, next, 0);
            epoch(Sync.FENCE, () -> Request.waitAll(requests));
            assertEquals(-1, got[0], "waiting must not write the buffer again");
        }
    }

    @Test
    void aFreedRequestStillFinishesAndNoneCanBeCancelled() {
        int count = 50_000;
        open(8L * count);
        long[] values = LongStream.range(0, count).toArray();
        long[] back = new long[count];
        epoch(() -> {
            win.rPut(values, count, MPI.LONG, next, at(next, 0), count, MPI.LONG).free();
            win.flush(next);
            Request request = win.rGet(back, count, MPI.LONG, next, at(next, 0), count, MPI.LONG);
            assertRaises(MPI.ERR_REQUEST, request::cancel);
            request.free();
        });
        assertArrayEquals(values, back);
    }

    @Test
    void aGetHasLeftTheTargetWhenItsExposureEnds() {
        int bytes = 400_000;
        open(bytes + 8);
        for (Sync sync : List.of(Sync.FENCE, Sync.POST_START)) {
            store(MemorySegment.ofArray(pattern(rank, bytes)));
            byte[] got = new byte[bytes];
            sync.open(win);
            win.get(got, bytes, MPI.BYTE, next, at(next, 0), bytes, MPI.BYTE);
            put(next, bytes, 1);
            sync.close(win);
            local.fill((byte) 0);
            assertArrayEquals(pattern(next, bytes), got, sync.name());
        }
    }
}
