package casement.tests.tools;

import java.lang.foreign.MemorySegment;
import mpi.CartComm;
import mpi.Group;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Message;
import mpi.Prequest;
import mpi.Request;
import mpi.Win;

/** Programs of two ranks, whose calls {@link RecordingTest} knows. */
public final class Workloads {
    static final String AWKWARD_NAME = "a\"},\\ \n\u001b[2J é%s<b>";

    /** Their entries go round a rank's feed several times. */
    static final int MANY_PUTS = 20_000;

    private static final Intracomm WORLD = MPI.COMM_WORLD;
    private static final long[] DATA = new long[16];

    private Workloads() {}

    public static void main(String[] arguments) throws Exception {
        MPI.InitThread(arguments, MPI.THREAD_MULTIPLE);
        int other = 1 - WORLD.getRank();
        if (arguments[0].equals("die")) {
            die(other);
        }
        // Its ranks are the other way round, so that a window's ranks differ from world ranks.
        try (Intracomm reversed = WORLD.split(0, other);
                Win win = Win.allocate(128, 8, MPI.INFO_NULL, reversed)) {
            win.setName("halo");
            epochs(win, WORLD.getRank());
            sharedEpoch(win, WORLD.getRank());
        }
        messages(other);
        collectives();
        MPI.pControl(0, null);
        WORLD.isInter();
        MPI.pControl(1, null);
        leak(other);
        MPI.Finalize();
    }

    private static void epochs(Win win, int other) {
        win.fence(0);
        win.put(DATA, 16, MPI.LONG, other, 0, 16, MPI.LONG);
        win.put(DATA, 16, MPI.LONG, MPI.PROC_NULL, 0, 16, MPI.LONG);
        win.fence(MPI.MODE_NOSUCCEED);

        Win.Epoch first = win.lock(MPI.LOCK_SHARED, other, 0);
        win.lock(MPI.LOCK_SHARED, 1 - other, 0);
        win.get(DATA, 2, MPI.LONG, other, 0, 2, MPI.LONG);
        first.close();
        win.fetchAndAddInt(1 - other, 4, 1);
        win.unlock(1 - other);
        WORLD.barrier();

        try (Group all = win.getGroup();
                Group peer = all.incl(new int[] {other})) {
            win.post(peer, 0);
            win.start(peer, 0);
            win.accumulate(DATA, 3, MPI.LONG, other, 0, 3, MPI.LONG, MPI.SUM);
            win.complete();
            win.waitFor();
        }
        win.setErrhandler(MPI.ERRORS_RETURN);
        try {
            win.lock(MPI.LOCK_EXCLUSIVE, 7, 0);
        } catch (MPIException expected) {
            WORLD.barrier();
        }
    }

    private static void sharedEpoch(Win win, int other) throws InterruptedException {
        Runnable puts =
                () -> {
                    for (int i = 0; i < MANY_PUTS / 2; i++) {
                        win.putLong(other, 0, i);
                    }
                };
        try (Win.Epoch _ = win.lockAll(0)) {
            Thread second = Thread.ofPlatform().start(puts);
            puts.run();
            second.join();
        }
    }

    private static void messages(int other) {
        try (Prequest send = WORLD.sendInit(DATA, 5, MPI.LONG, other, 0)) {
            send.start();
            WORLD.recv(new long[16], 16, MPI.LONG, MPI.ANY_SOURCE, 0);
            send.waitFor();
        }
        WORLD.iSend(DATA, 7, MPI.LONG, other, 1).free();
        Message message = new Message();
        message.mProbe(MPI.ANY_SOURCE, 1, WORLD);
        Request.waitAll(new Request[] {message.imRecv(new long[7], 7, MPI.LONG)});
    }

    private static void collectives() {
        int[] counts = {1, 2};
        int[] offsets = {0, 1};
        boolean root = WORLD.getRank() == 0;
        WORLD.allToAll(DATA, 3, MPI.LONG, new long[6], 3, MPI.LONG);
        WORLD.allGatherv(new int[3], counts, offsets, MPI.INT);
        WORLD.scatter(root ? DATA : null, root ? 2 : 0, root ? MPI.LONG : null, new long[2], 2, MPI.LONG, 0);
        WORLD.reduceScatter(new int[3], new int[3], counts, MPI.INT, MPI.SUM);
        try (CartComm ring = WORLD.createCart(new int[] {2}, new boolean[] {true}, false)) {
            ring.neighborAllToAll(DATA, 1, MPI.LONG, new long[2], 1, MPI.LONG);
        }
    }

    private static void leak(int other) {
        Win win = Win.createDynamic(MPI.INFO_NULL, WORLD); // leaks window from Win.createDynamic
        win.setName(AWKWARD_NAME);
        MemorySegment kept = MPI.allocMem(8); // leaks memory from MPI.allocMem
        win.attach(kept); // leaks region from Win.attach
        MemorySegment returned = MPI.allocMem(8);
        win.attach(returned);
        win.detach(returned);
        try (Win freed = Win.createDynamic(MPI.INFO_NULL, WORLD)) {
            freed.attach(returned);
        }
        MPI.freeMem(returned);
        WORLD.recvInit(DATA, 1, MPI.LONG, other, 3); // leaks request from Comm.recvInit
        WORLD.iSend(DATA, 1, MPI.LONG, other, 2); // leaks request from Comm.iSend
        WORLD.recv(new long[1], 1, MPI.LONG, other, 2);
    }

    /** Rank 1 dies without running a shutdown hook, in an epoch, once rank 0 has done all but one call. */
    private static void die(int other) {
        Win win = Win.allocate(8, 8, MPI.INFO_NULL, WORLD);
        if (other == 1) {
            WORLD.sendRecv(DATA, 1, MPI.LONG, other, 0, new long[1], 1, MPI.LONG, other, 0);
        }
        win.lock(MPI.LOCK_EXCLUSIVE, 0, 0);
        WORLD.recv(DATA, 1, MPI.LONG, other, 0);
        win.putLong(0, 0, 1);
        Runtime.getRuntime().halt(137);
    }
}
