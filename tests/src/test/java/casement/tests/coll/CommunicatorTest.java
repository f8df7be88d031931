package casement.tests.coll;

import static casement.tests.Errors.assertError;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import mpi.Comm;
import mpi.Errhandler;
import mpi.Group;
import mpi.Info;
import mpi.Intracomm;
import mpi.MPI;
import mpi.Request;
import mpi.junit.MpiTest;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

@OnEveryPlacement
class CommunicatorTest {
    private Intracomm world;
    private int rank;
    private int size;

    @BeforeEach
    void findPlace() {
        world = MPI.COMM_WORLD;
        rank = world.getRank();
        size = world.getSize();
    }

    /** The members' world ranks, as they themselves report them. */
    static int[] worldRanksOf(Comm comm) {
        int[] ranks = new int[comm.getSize()];
        comm.allGather(new int[] {MPI.COMM_WORLD.getRank()}, 1, MPI.INT, ranks, 1, MPI.INT);
        assertThat(ranks[comm.getRank()]).isEqualTo(MPI.COMM_WORLD.getRank());
        return ranks;
    }

    @Test
    void thePredefinedCommunicatorsDescribeTheJob() {
        assertThat(worldRanksOf(world)).containsExactly(IntStream.range(0, size).toArray());
        assertThat(worldRanksOf(MPI.COMM_SELF)).containsExactly(rank);
        assertThat(world.getGroup().getRank()).isEqualTo(rank);
        assertThat(world.getName()).isEqualTo("MPI_COMM_WORLD");
        assertThat(MPI.COMM_SELF.getName()).isEqualTo("MPI_COMM_SELF");
        assertThat(world.isInter()).isFalse();
        assertThat(world.getTopology()).isEqualTo(MPI.UNDEFINED);
        assertThat(world.getRequest()).isNull();
        assertThat(
                        IntStream.of(
                                        MPI.TAG_UB,
                                        MPI.HOST,
                                        MPI.IO,
                                        MPI.APPNUM,
                                        MPI.LASTUSEDCODE,
                                        MPI.UNIVERSE_SIZE,
                                        MPI.WTIME_IS_GLOBAL)
                                .mapToObj(world::getAttr))
                .containsExactly(Integer.MAX_VALUE, MPI.PROC_NULL, MPI.ANY_SOURCE, 0, MPI.ERR_LASTCODE, size, false);
        assertError(MPI.ERR_COMM, world::free, "MPI_COMM_WORLD", "predefined");
        assertError(MPI.ERR_COMM, MPI.COMM_SELF::close, "MPI_COMM_SELF");
    }

    @Test
    void aDuplicateHasMessagesAndCollectivesOfItsOwn() {
        try (Intracomm copy = world.dup();
                Intracomm clone = copy.clone()) {
            Request first = copy.iSend(new int[] {1}, 1, MPI.INT, (rank + 1) % size, 0);
            Request second = clone.iSend(new int[] {2}, 1, MPI.INT, (rank + 1) % size, 0);
            int[] got = new int[1];
            clone.recv(got, 1, MPI.INT, MPI.ANY_SOURCE, MPI.ANY_TAG);
            assertThat(got).containsExactly(2);
            copy.recv(got, 1, MPI.INT, MPI.ANY_SOURCE, MPI.ANY_TAG);
            assertThat(got).containsExactly(1);

            int[][] sums = {{1}, {10}};
            Comm[] both = {copy, clone};
            int mine = rank % 2;
            Request.waitAll(
                    new Request[] {
                        first,
                        second,
                        both[mine].iAllReduce(sums[mine], 1, MPI.INT, MPI.SUM),
                        both[1 - mine].iAllReduce(sums[1 - mine], 1, MPI.INT, MPI.SUM)
                    });
            assertThat(sums).isDeepEqualTo(new int[][] {{size}, {10 * size}});
        }
    }

    @Test
    void aDuplicateInheritsAttributesHintsAndHandlerButNoName() {
        int key = Comm.createKeyval();
        List<Integer> handled = new ArrayList<>();
        Object value = new Object();
        try (Info hints = new Info();
                Intracomm parent = world.dup()) {
            hints.set("colour", "red");
            parent.setInfo(hints);
            parent.setAttr(key, value);
            parent.setName("parent");
            parent.setErrhandler(Errhandler.of(e -> handled.add(e.getErrorClass())).andThen(MPI.ERRORS_RETURN));
            hints.set("colour", "blue");
            try (Intracomm copy = parent.dup();
                    Intracomm blue = parent.dupWithInfo(hints)) {
                assertThat(parent.getName()).isEqualTo("parent");
                assertThat(copy.getName()).isEmpty();
                assertThat(copy.getInfo().get("colour")).isEqualTo("red");
                assertThat(blue.getInfo().get("colour")).isEqualTo("blue");
                assertThat(copy.getErrhandler()).isSameAs(parent.getErrhandler());
                parent.deleteAttr(key);
                assertThat(parent.getAttr(key)).isNull();
                assertThat(copy.getAttr(key)).isSameAs(value);
                copy.callErrhandler(MPI.ERR_TAG);
                assertError(MPI.ERR_KEYVAL, () -> copy.setAttr(MPI.TAG_UB, 1));
            }
        }
        assertThat(handled).containsExactly(MPI.ERR_TAG, MPI.ERR_KEYVAL);
        Comm.freeKeyval(key);
        assertError(MPI.ERR_KEYVAL, () -> world.getAttr(key), "freed");
        assertError(MPI.ERR_KEYVAL, () -> world.getAttr(MPI.KEYVAL_INVALID));
    }

    @Test
    void aNonblockingDuplicateIsUsableOnceItsRequestIsComplete() {
        Intracomm first = world.iDup();
        Intracomm second = world.iDup();
        assertThat(first.isNull()).isFalse();
        assertError(MPI.ERR_COMM, first::barrier, "getRequest");
        world.barrier();
        second.getRequest().waitFor();
        assertThat(worldRanksOf(second)).hasSize(size);
        first.getRequest().waitFor();
        assertThat(Comm.compare(first, second)).isEqualTo(MPI.CONGRUENT);
        first.free();
        second.free();
    }

    @Test
    void splitOrdersByKeyAndThenByRank() {
        try (Intracomm half = world.split(rank % 2, rank < 4 ? Integer.MAX_VALUE : Integer.MIN_VALUE)) {
            int[] expected =
                    IntStream.concat(IntStream.range(4, size), IntStream.range(0, Math.min(4, size)))
                            .filter(other -> other % 2 == rank % 2)
                            .toArray();
            assertThat(worldRanksOf(half)).containsExactly(expected);
        }
        try (Intracomm rest = world.split(rank == 0 ? MPI.UNDEFINED : 7, 0)) {
            assertThat(rest.isNull() ? -1 : rest.getRank()).isEqualTo(rank - 1);
        }
        assertError(MPI.ERR_ARG, () -> world.split(rank == size - 1 ? -5 : 0, 0), "-5");
    }

    @Test
    void compareTellsIdentityOrderAndMembership() {
        try (Intracomm reversed = world.split(0, -rank)) {
            assertThat(Comm.compare(world, world)).isEqualTo(MPI.IDENT);
            assertThat(Comm.compare(world, reversed)).isEqualTo(size == 1 ? MPI.CONGRUENT : MPI.SIMILAR);
            assertThat(Comm.compare(world, MPI.COMM_SELF)).isEqualTo(size == 1 ? MPI.CONGRUENT : MPI.UNEQUAL);
            assertError(MPI.ERR_COMM, () -> Comm.compare(world, null));
        }
    }

    @MpiTest(ranks = 3)
    void splitTypeKeepsOneNodeTogether() {
        try (Intracomm node = world.splitType(Comm.TYPE_SHARED, -rank, MPI.INFO_NULL)) {
            assertThat(worldRanksOf(node)).containsExactly(2, 1, 0);
        }
        assertThat(world.splitType(MPI.UNDEFINED, 0, MPI.INFO_NULL).isNull()).isTrue();
        assertError(MPI.ERR_ARG, () -> world.splitType(9, 0, MPI.INFO_NULL), "9");
    }

    @MpiTest(ranks = 8, nodes = 3)
    void splitTypeSeparatesNodes() {
        try (Intracomm node = world.splitType(Comm.TYPE_SHARED, 0, MPI.INFO_NULL)) {
            int[] leaders = {node.getRank() == 0 ? 1 : 0};
            world.allReduce(leaders, 1, MPI.INT, MPI.SUM);
            assertThat(leaders).containsExactly(3);
            int first = rank - node.getRank();
            assertThat(worldRanksOf(node)).containsExactly(IntStream.range(first, first + node.getSize()).toArray());
        }
    }

    @Test
    void createTakesDisjointGroupsAndCreateGroupOnlyTheirMembers() {
        int[] sameParity =
                IntStream.iterate(size - 1, other -> other >= 0, other -> other - 1)
                        .filter(other -> other % 2 == rank % 2)
                        .toArray();
        try (Group group = world.getGroup().incl(sameParity);
                Intracomm made = world.create(group)) {
            assertThat(worldRanksOf(made)).containsExactly(sameParity);
            for (int again = 0; again < 3 && rank % 2 == 0; again++) {
                try (Intracomm evens = world.createGroup(group, 5)) {
                    assertThat(worldRanksOf(evens)).containsExactly(sameParity);
                }
            }
            if (size > 1) {
                assertError(MPI.ERR_GROUP, () -> made.create(world.getGroup()), "not in");
            }
            assertError(MPI.ERR_TAG, () -> world.createGroup(group, -1));
        }
        assertThat(world.create(MPI.GROUP_EMPTY).isNull()).isTrue();
        assertThat(world.createGroup(MPI.GROUP_EMPTY, 0).isNull()).isTrue();
    }

    @Test
    void aFreedCommunicatorIsNullButItsPendingCallsFinish() {
        Intracomm copy = world.dup();
        int[] sum = {1};
        Request pending = copy.iAllReduce(sum, 1, MPI.INT, MPI.SUM);
        copy.free();
        assertThat(copy.isNull()).isTrue();
        assertError(MPI.ERR_COMM, copy::getSize, "Comm.getSize", "freed");
        assertError(MPI.ERR_COMM, copy::barrier);
        assertError(MPI.ERR_COMM, copy::free);
        copy.close();
        pending.waitFor();
        assertThat(sum).containsExactly(size);
    }

    @MpiTest(ranks = 2)
    void closeDoesNotWaitForOtherRanks() {
        Intracomm copy = world.dup();
        int[] token = {0};
        for (int i = 0; i < 40; i++) {
            copy.barrier();
        }
        if (rank == 0) {
            copy.bcast(new int[] {42}, 1, MPI.INT, 0);
            copy.close();
            world.send(token, 1, MPI.INT, 1, 0);
        } else {
            world.recv(token, 1, MPI.INT, 0, 0);
            copy.bcast(token, 1, MPI.INT, 0);
            copy.close();
            assertThat(token).containsExactly(42);
        }
    }

    @MpiTest(ranks = 1)
    void packsAndReducesLocally() {
        byte[] packed = new byte[4 + world.packSize(2, MPI.INT)];
        assertThat(world.pack(new int[] {3, 4}, 2, MPI.INT, packed, 4)).isEqualTo(12);
        int[] values = new int[2];
        assertThat(world.unpack(packed, 4, values, 2, MPI.INT)).isEqualTo(12);
        Comm.reduceLocal(new int[] {10, 20}, values, 2, MPI.INT, MPI.SUM);
        assertThat(values).containsExactly(13, 24);
        assertError(MPI.ERR_TRUNCATE, () -> world.pack(values, 1, MPI.INT, packed, 12));
    }
}
