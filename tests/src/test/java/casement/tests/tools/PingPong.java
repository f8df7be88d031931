package casement.tests.tools;

import mpi.Intracomm;
import mpi.MPI;

/** Two ranks whose calls are ordered by cause and effect, in both directions. */
public final class PingPong {
    private PingPong() {}

    public static void main(String[] arguments) {
        MPI.Init(arguments);
        Intracomm world = MPI.COMM_WORLD;
        int other = 1 - world.getRank();
        for (int sender = 0; sender < 2; sender++) {
            if (sender == other) {
                world.recv(new int[1], 1, MPI.INT, other, 0);
            } else {
                world.send(new int[1], 1, MPI.INT, other, 0);
            }
        }
        MPI.Finalize();
    }
}
