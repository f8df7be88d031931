package casement.tests.tcp;

import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Random;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Win;

/**
 * Passes data of many sizes round a ring, by message and by put, and checks every byte, until the file named by the
 * argument exists. Rank 0 prints {@value #RUNNING} after the first round and {@value #CORRECT} at the end.
 */
public final class Traffic {
    static final String RUNNING = "running";
    static final String CORRECT = "correct";
    static final String WRONG = "wrong data";

    private static final int[] SIZES = {1, 100, 5_000, 40_000, 300_000, 1 << 20};

    private Traffic() {}

    public static void main(String[] args) throws MPIException {
        MPI.Init(args);
        Intracomm world = MPI.COMM_WORLD;
        boolean first = world.getRank() == 0;
        ByteBuffer out = ByteBuffer.allocateDirect(1 << 20);
        ByteBuffer in = ByteBuffer.allocateDirect(1 << 20);
        Win window = new Win(in, in.capacity(), 1, MPI.INFO_NULL, world);
        boolean[] last = {false};
        for (int round = 0; !last[0]; round++) {
            // Decided before the round, so that a whole one follows whatever the test did before it made the file.
            last[0] = first && Files.exists(Path.of(args[0]));
            world.bcast(last, 1, MPI.BOOLEAN, 0);
            for (int size : SIZES) {
                pass(world, window, round, out.slice(0, size), in.slice(0, size));
            }
            world.barrier();
            if (first && round == 0) {
                System.out.println(RUNNING);
            }
        }
        window.free();
        MPI.Finalize();
        if (first) {
            System.out.println(CORRECT);
        }
    }

    private static void pass(Intracomm world, Win window, int round, ByteBuffer out, ByteBuffer in)
            throws MPIException {
        int size = out.capacity();
        int next = (world.getRank() + 1) % world.getSize();
        int previous = Math.floorMod(world.getRank() - 1, world.getSize());
        out.put(0, pattern(world.getRank(), round, size));
        world.sendRecv(out, size, MPI.BYTE, next, 0, in, size, MPI.BYTE, previous, 0);
        check(in, pattern(previous, round, size));

        out.put(0, pattern(world.getRank(), ~round, size));
        window.fence(0);
        window.put(out, size, MPI.BYTE, next, 0, size, MPI.BYTE);
        window.fence(0);
        check(in, pattern(previous, ~round, size));
    }

    private static void check(ByteBuffer actual, byte[] expected) {
        int at = actual.mismatch(ByteBuffer.wrap(expected));
        if (at >= 0) {
            throw new AssertionError(WRONG + " at byte " + at + " of " + expected.length);
        }
    }

    private static byte[] pattern(int sender, int round, int size) {
        byte[] bytes = new byte[size];
        new Random(((long) round << 32) + 31L * size + sender).nextBytes(bytes);
        return bytes;
    }
}
