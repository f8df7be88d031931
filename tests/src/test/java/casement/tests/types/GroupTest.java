package casement.tests.types;

import static casement.tests.Errors.assertError;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.IntStream;
import mpi.Group;
import mpi.MPI;
import mpi.junit.MpiTest;
import org.junit.jupiter.api.Test;

@MpiTest(ranks = 4)
class GroupTest {
    @Test
    void subgroupsKeepTheOrderThatMpiGivesThem() {
        assertThat(members(of(3, 0, 2))).containsExactly(3, 0, 2);
        assertThat(members(of(3, 0, 2).excl(new int[] {1}))).containsExactly(3, 2);
        assertThat(members(world().rangeIncl(new int[][] {{3, 0, -2}, {0, 1, 5}}))).containsExactly(3, 1, 0);
        assertThat(members(world().rangeExcl(new int[][] {{0, 3, 2}}))).containsExactly(1, 3);
        assertThat(members(Group.union(of(2, 0), of(3, 0, 1)))).containsExactly(2, 0, 3, 1);
        assertThat(members(Group.intersection(of(3, 1, 0), of(0, 2, 3)))).containsExactly(3, 0);
        assertThat(members(Group.difference(of(3, 1, 0), of(1)))).containsExactly(3, 0);
    }

    @Test
    void ranksOutsideAGroupAreUndefined() {
        int[] expected = {MPI.UNDEFINED, 1, MPI.UNDEFINED, 0};

        assertThat(of(3, 1).getRank()).isEqualTo(expected[MPI.COMM_WORLD.getRank()]);
        assertThat(Group.translateRanks(world(), new int[] {3, 2, MPI.PROC_NULL, 3}, of(3, 1)))
                .containsExactly(0, MPI.UNDEFINED, MPI.PROC_NULL, 0);
    }

    @Test
    void comparisonTellsOrderFromMembership() {
        assertThat(Group.compare(world(), of(0, 1, 2, 3))).isEqualTo(MPI.IDENT);
        assertThat(Group.compare(of(), MPI.GROUP_EMPTY)).isEqualTo(MPI.IDENT);
        assertThat(Group.compare(world(), of(1, 0, 2, 3))).isEqualTo(MPI.SIMILAR);
        assertThat(Group.compare(of(0, 1), of(0, 2))).isEqualTo(MPI.UNEQUAL);
        assertThat(Group.compare(world(), of(0))).isEqualTo(MPI.UNEQUAL);
    }

    @Test
    void aFreedGroupIsNull() {
        Group group = world();
        group.free();
        group.close();
        MPI.GROUP_EMPTY.free();

        assertThat(group.isNull()).isTrue();
        assertError(MPI.ERR_GROUP, group::getSize, "freed");
        assertError(MPI.ERR_GROUP, group::free, "freed");
        assertError(MPI.ERR_GROUP, () -> Group.union(world(), null), "null");
        assertThat(MPI.GROUP_EMPTY.getSize()).isZero();
    }

    @Test
    void badRanksAndRangesAreRefused() {
        assertError(MPI.ERR_RANK, () -> of(4), "rank 4", "group of 4");
        assertError(MPI.ERR_RANK, () -> world().excl(new int[] {2, 2}), "twice");
        assertError(MPI.ERR_RANK, () -> Group.translateRanks(of(1), new int[] {1}, world()), "group of 1");
        assertError(MPI.ERR_RANK, () -> world().rangeIncl(new int[][] {{0, 3, 0}}), "[0, 3, 0]");
        assertError(MPI.ERR_RANK, () -> world().rangeIncl(new int[][] {{2, 1, 2}}), "[2, 1, 2]");
        assertError(MPI.ERR_RANK, () -> world().rangeIncl(new int[][] {{0, Integer.MAX_VALUE, 1}}), "group of 4");
        assertError(MPI.ERR_RANK, () -> world().rangeExcl(new int[][] {{0, 2, 1}, {2, 3, 1}}), "overlap");
        assertError(MPI.ERR_ARG, () -> world().rangeExcl(new int[][] {{0, 1}}), "{first, last, stride}");
        assertError(MPI.ERR_ARG, () -> world().incl(null), "ranks is null");
    }

    private static Group world() {
        return MPI.COMM_WORLD.getGroup();
    }

    private static Group of(int... worldRanks) {
        return world().incl(worldRanks);
    }

    private static int[] members(Group group) {
        return Group.translateRanks(group, IntStream.range(0, group.getSize()).toArray(), world());
    }
}
