import static java.lang.foreign.ValueLayout.JAVA_LONG;

import module java.base;

import mpi.*;

/**
 * All ranks append to one linked list at the same time, with atomic operations alone. A node stays in the memory of the
 * rank that made it, attached to a dynamic window.
 *
 * <pre>bin/mpirun -np 4 examples/DistributedList.java</pre>
 */
public class DistributedList {
    private static final int APPENDS = 100;

    // A node is three longs. Until it has a successor, its last two are 0.
    private static final long VALUE = 0;
    private static final long NEXT_RANK_PLUS_ONE = 8;
    private static final long NEXT_DISPLACEMENT = 16;
    private static final long NODE_BYTES = 24;

    private record Node(int rank, long displacement) {}

    private final Intracomm world = MPI.COMM_WORLD;
    private final int rank = world.getRank();
    private final Win win = Win.createDynamic(MPI.INFO_NULL, world);
    private final List<MemorySegment> ownNodes = new ArrayList<>();

    public static void main(String[] args) {
        MPI.Init(args);
        new DistributedList().run();
        MPI.Finalize();
    }

    private void run() {
        long[] start = {rank == 0 ? newNode(-1).displacement() : 0};
        world.bcast(start, 1, MPI.LONG, 0);
        Node head = new Node(0, start[0]);

        win.lockAll(0);
        Node last = head;
        for (int value = 0; value < APPENDS; value++) {
            Node node = newNode(value);
            append(last, node);
            last = node;
        }
        world.barrier();
        if (rank == 0) {
            check(head);
        }
        win.unlockAll();

        world.barrier(); // Nobody needs the nodes any more.
        for (MemorySegment memory : ownNodes) {
            win.detach(memory);
            MPI.freeMem(memory);
        }
        win.free();
    }

    private Node newNode(long value) {
        MemorySegment memory = MPI.allocMem(NODE_BYTES);
        memory.set(JAVA_LONG, VALUE, value);
        ownNodes.add(memory);
        return new Node(rank, win.attach(memory));
    }

    /** Walks on from a node of the list, until this rank is the first to claim a node's link. */
    private void append(Node from, Node node) {
        Node tail = from;
        while (win.compareAndSwap(tail.rank(), tail.displacement() + NEXT_RANK_PLUS_ONE, 0, rank + 1) != 0) {
            tail = successor(tail);
        }
        win.putLong(tail.rank(), tail.displacement() + NEXT_DISPLACEMENT, node.displacement());
        win.flush(tail.rank());
    }

    /** Follows a link that has been claimed. Its displacement comes a moment later, and is never 0. */
    private Node successor(Node node) {
        while (read(node, NEXT_DISPLACEMENT) == 0) {
            Thread.yield();
        }
        return new Node((int) read(node, NEXT_RANK_PLUS_ONE) - 1, read(node, NEXT_DISPLACEMENT));
    }

    private long read(Node node, long field) {
        return win.getLong(node.rank(), node.displacement() + field);
    }

    private void check(Node head) {
        int[] found = new int[world.getSize()];
        Node node = head;
        while (read(node, NEXT_RANK_PLUS_ONE) != 0) {
            node = successor(node);
            if (read(node, VALUE) != found[node.rank()]++) {
                throw new AssertionError(node + " is out of order");
            }
        }
        if (Arrays.stream(found).anyMatch(count -> count != APPENDS)) {
            throw new AssertionError("nodes by rank: " + Arrays.toString(found));
        }
        IO.println("the list has " + APPENDS + " nodes of every rank, in order");
    }
}
