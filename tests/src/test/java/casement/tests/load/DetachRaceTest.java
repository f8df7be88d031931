package casement.tests.load;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import casement.tests.conformance.Memory;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import mpi.Datatype;
import mpi.MPI;
import mpi.MPIException;
import mpi.Win;
import mpi.junit.MpiTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Rank 0 detaches a region that another of its threads, a rank of its node and two remote ranks keep accessing. It then
 * stores a secret there at once. No access may overwrite the secret, and none may read it.
 */
@MpiTest(ranks = 4, nodes = 2)
@Tag("optimised")
class DetachRaceTest {
    private static final int ROUNDS = 6;
    private static final int BYTES = 256 << 10;
    private static final byte SECRET = 0x55;
    private static final MemorySegment ZEROS = MemorySegment.ofArray(new byte[BYTES]);

    /** With the memory's kind and the origin's place, these reach every way in which bytes get to a region. */
    enum Access {
        PUT_WORD,
        GET_WORD,
        FETCH_WORD,
        PUT,
        GET,
        ACCUMULATE,
        PUT_STRIDED,
        PUT_SIGNAL
    }

    static Stream<Arguments> paths() {
        return Stream.of(Access.values())
                .flatMap(access -> Stream.of(Memory.LIBRARY, Memory.ARRAY).map(kind -> Arguments.of(access, kind)));
    }

    @ParameterizedTest
    @MethodSource("paths")
    void nothingTouchesARegionOnceDetachHasReturned(Access access, Memory kind) {
        boolean owner = MPI.COMM_WORLD.getRank() == 0;
        List<Runnable> cleanUp = new ArrayList<>();
        MemorySegment region = kind.allocate(BYTES, cleanUp::add);
        byte[] secrets = new byte[BYTES];
        Arrays.fill(secrets, SECRET);
        try (Win win = Win.createDynamic(MPI.INFO_NULL, MPI.COMM_WORLD);
                Datatype everyOther = Datatype.createVector(BYTES / 128, 64, 128, MPI.BYTE)) {
            win.setErrhandler(MPI.ERRORS_RETURN);
            everyOther.commit();
            for (int round = 0; round < ROUNDS; round++) {
                long[] base = {owner ? win.attach(region.fill((byte) 0)) : 0};
                MPI.COMM_WORLD.bcast(base, 1, MPI.LONG, 0);
                Memory origins = round % 2 == 0 ? Memory.LIBRARY : Memory.ARRAY;
                Origin origin = new Origin(win, access, base[0], origins.allocate(BYTES, cleanUp::add), everyOther);
                win.lockAll(0);
                origin.accessOnce();
                MPI.COMM_WORLD.barrier();
                CompletableFuture<Void> accessing = CompletableFuture.runAsync(origin::accessUntilRefused);
                if (owner) {
                    LockSupport.parkNanos(300_000L * (1 + round % 8));
                    win.detach(region);
                    region.fill(SECRET);
                }
                accessing.join();
                win.unlockAll();
                MPI.COMM_WORLD.barrier();
                if (owner) {
                    assertArrayEquals(secrets, region.toArray(JAVA_BYTE));
                }
            }
        }
        cleanUp.forEach(Runnable::run);
    }

    private record Origin(Win win, Access access, long base, MemorySegment buffer, Datatype everyOther) {
        void accessUntilRefused() {
            try {
                while (true) {
                    accessOnce();
                }
            } catch (MPIException refused) {
                assertEquals(MPI.ERR_RMA_RANGE, refused.getErrorClass(), refused::getMessage);
            }
            assertNoSecret(BYTES);
        }

        void accessOnce() {
            switch (access) {
                case PUT_WORD -> win.put(buffer, 1, MPI.LONG, 0, base, 1, MPI.LONG);
                case GET_WORD -> win.get(buffer, 1, MPI.LONG, 0, base, 1, MPI.LONG);
                case FETCH_WORD -> win.fetchAndOp(new long[1], buffer, MPI.LONG, 0, base, MPI.REPLACE);
                case PUT -> win.put(buffer, BYTES, MPI.BYTE, 0, base, BYTES, MPI.BYTE);
                case GET -> win.get(buffer, BYTES, MPI.BYTE, 0, base, BYTES, MPI.BYTE);
                case ACCUMULATE -> win.accumulate(buffer, BYTES, MPI.BYTE, 0, base, BYTES, MPI.BYTE, MPI.REPLACE);
                case PUT_STRIDED -> win.put(buffer, BYTES / 2, MPI.BYTE, 0, base, 1, everyOther);
                case PUT_SIGNAL ->
                        win.putSignal(
                                buffer, BYTES - 8, MPI.BYTE, 0, base + 8, BYTES - 8, MPI.BYTE, base, 0, MPI.REPLACE);
            }
            win.flush(0);
            assertNoSecret(access == Access.GET ? BYTES : Long.BYTES);
        }

        /** Everything but the secret is zero. */
        private void assertNoSecret(int bytes) {
            assertTrue(buffer.asSlice(0, bytes).mismatch(ZEROS.asSlice(0, bytes)) < 0, "read after the detach");
        }
    }
}
