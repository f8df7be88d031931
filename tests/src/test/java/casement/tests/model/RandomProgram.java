package casement.tests.model;

import java.util.SplittableRandom;
import mpi.MPI;

/** One rank of a random program. Arguments: the seed, the {@link Threads}, and the operations of all ranks together. */
final class RandomProgram {
    private static final int MAX_ROUNDS_PER_WINDOW = 6;

    private RandomProgram() {}

    public static void main(String[] args) {
        long seed = Long.parseLong(args[0]);
        Threads level = Threads.valueOf(args[1]);
        long wanted = Long.parseLong(args[2]);
        MPI.InitThread(args, level.level);
        SplittableRandom random = new SplittableRandom(seed);
        long operations = 0;
        long misuses = 0;
        int epochs = 0;
        int windows = 0;
        for (; operations < wanted; windows++) {
            Scene scene = new Scene(random.split(), windows);
            for (int left = 1 + random.nextInt(MAX_ROUNDS_PER_WINDOW); left > 0; left--, epochs++) {
                Round round = new Round(scene, random.split(), level);
                try {
                    round.run();
                } catch (RuntimeException | AssertionError failure) {
                    throw new AssertionError("seed " + seed + ", round " + epochs + ": " + round, failure);
                }
                operations += round.operations;
                misuses += round.misuses;
            }
            scene.free();
        }
        if (MPI.COMM_WORLD.getRank() == 0) {
            System.out.printf(
                    "%s: %d operations and %d illegal calls in %d rounds on %d windows agreed with the model%n",
                    level, operations, misuses, epochs, windows);
        }
        MPI.Finalize();
    }
}
