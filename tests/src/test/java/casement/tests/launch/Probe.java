package casement.tests.launch;

import casement.job.Job;
import casement.tests.Await;
import casement.tests.Run;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import mpi.MPI;

/** A program for the launcher's tests. Its argument says what the last rank does while the others wait for it. */
public final class Probe {
    private Probe() {}

    /** A rank of the mode {@code wait}, as it has described itself. */
    public record Waiting(int rank, long pid, Path scratch) {}

    public static void main(String[] args) {
        MPI.Init(args);
        int rank = MPI.COMM_WORLD.getRank();
        int size = MPI.COMM_WORLD.getSize();
        int[] sum = new int[1];
        MPI.COMM_WORLD.allReduce(new int[] {rank}, sum, 1, MPI.INT, MPI.SUM);
        if (sum[0] != size * (size - 1) / 2) {
            throw new AssertionError("the ranks add up to " + sum[0]);
        }
        if (args[0].equals("wait")) {
            String socket = System.getenv().getOrDefault("CASEMENT_PMI_SOCKET", "/none/pmi");
            System.out.println(rank + " " + ProcessHandle.current().pid() + " " + Path.of(socket).getParent());
        } else {
            int node = Job.current().bootstrap().nodeOf(rank);
            System.out.println(rank + "/" + size + " node " + node + " " + MPI.getProcessorName());
        }
        MPI.COMM_WORLD.barrier();
        if (rank == size - 1) {
            act(args[0]);
        }
        MPI.COMM_WORLD.barrier();
        MPI.Finalize();
        if (args[0].equals("status")) {
            System.exit(rank == size - 1 ? 5 : 0);
        }
    }

    /** Waits until all ranks of the mode {@code wait} have joined, and returns them in order. */
    public static List<Waiting> awaitRanks(Run.Started job, int ranks) {
        Await.until(
                "the ranks have started",
                () -> job.out().chars().filter(c -> c == '\n').count() == ranks || !job.process().isAlive());
        if (!job.process().isAlive()) {
            throw new AssertionError("the job ended early: " + job.await(Run.DEADLINE));
        }
        return job.out()
                .lines()
                .sorted()
                .map(line -> line.split(" ", 3))
                .map(words -> new Waiting(Integer.parseInt(words[0]), Long.parseLong(words[1]), Path.of(words[2])))
                .toList();
    }

    private static void act(String mode) {
        switch (mode) {
            case "throw" -> {
                new Thread(Probe::sleepForever).start();
                System.out.print("last words");
                throw new IllegalStateException("the probe gives up");
            }
            case "abort" -> MPI.COMM_WORLD.abort(42);
            case "fatal" -> MPI.COMM_WORLD.send(new int[1], 1, MPI.INT, 99, 0);
            case "exit" -> System.exit(0);
            case "pause" -> LockSupport.parkNanos(4_000_000_000L);
            case "wait" -> sleepForever();
            default -> {}
        }
    }

    private static void sleepForever() {
        while (true) {
            LockSupport.park();
        }
    }
}
