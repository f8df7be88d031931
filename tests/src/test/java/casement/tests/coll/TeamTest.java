package casement.tests.coll;

import static casement.tests.Errors.assertError;
import static casement.tests.coll.CommunicatorTest.worldRanksOf;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.IntStream;
import mpi.Intracomm;
import mpi.MPI;
import mpi.junit.MpiTest;
import org.junit.jupiter.api.Test;

@OnEveryPlacement
class TeamTest {
    @Test
    void splitStridedPicksEvenlySpacedRanksInEitherDirection() {
        Intracomm world = MPI.COMM_WORLD;
        int size = world.getSize();
        for (int[] choice : new int[][] {{0, 1, size}, {size - 1, -3, (size + 2) / 3}, {size / 2, 0, 1}}) {
            int[] expected = IntStream.range(0, choice[2]).map(i -> choice[0] + i * choice[1]).toArray();
            try (Intracomm team = world.splitStrided(choice[0], choice[1], choice[2])) {
                assertThat(team.isNull()).isEqualTo(IntStream.of(expected).noneMatch(r -> r == world.getRank()));
                if (!team.isNull()) {
                    assertThat(worldRanksOf(team)).containsExactly(expected);
                    assertThat(IntStream.range(0, choice[2]).map(i -> team.translateRank(i, world)).toArray())
                            .containsExactly(expected);
                }
            }
        }
    }

    @Test
    void splitStridedRefusesRanksThatTheParentLacks() {
        int size = MPI.COMM_WORLD.getSize();
        for (int[] bad :
                new int[][] {
                    {0, 1, size + 1}, {size, 1, 1}, {-1, 1, 1}, {0, -1, 2}, {0, 0, 2}, {0, 1, 0}, {0, 1 << 30, 5}
                }) {
            assertError(MPI.ERR_ARG, () -> MPI.COMM_WORLD.splitStrided(bad[0], bad[1], bad[2]), "stride " + bad[1]);
        }
        assertError(MPI.ERR_ARG, () -> MPI.COMM_SELF.splitStrided(1, 1, 1));
    }

    @Test
    void split2dGivesRowsAndColumns() {
        int rank = MPI.COMM_WORLD.getRank();
        int size = MPI.COMM_WORLD.getSize();
        for (int width : new int[] {1, 3, Integer.MAX_VALUE}) {
            Intracomm[] teams = MPI.COMM_WORLD.split2d(width);
            try (Intracomm row = teams[0];
                    Intracomm column = teams[1]) {
                assertThat(worldRanksOf(row))
                        .containsExactly(IntStream.range(0, size).filter(r -> r / width == rank / width).toArray());
                assertThat(worldRanksOf(column))
                        .containsExactly(IntStream.range(0, size).filter(r -> r % width == rank % width).toArray());
                for (int inRow = 0; inRow < row.getSize(); inRow++) {
                    assertThat(row.translateRank(inRow, column))
                            .isEqualTo(inRow == row.getRank() ? column.getRank() : MPI.UNDEFINED);
                }
            }
        }
        assertError(MPI.ERR_ARG, () -> MPI.COMM_WORLD.split2d(0), "xRange");
    }

    @MpiTest(ranks = 2)
    void aNullTeamIsIgnoredWhereItCanBe() {
        Intracomm none = MPI.COMM_WORLD.split(MPI.UNDEFINED, 0);
        none.free();
        none.close();
        assertThat(none.translateRank(0, MPI.COMM_WORLD)).isEqualTo(MPI.UNDEFINED);
        assertThat(MPI.COMM_WORLD.translateRank(0, none)).isEqualTo(MPI.UNDEFINED);
        assertError(MPI.ERR_COMM, () -> none.splitStrided(0, 1, 1), "left this rank out");
        assertError(MPI.ERR_RANK, () -> MPI.COMM_WORLD.translateRank(2, MPI.COMM_SELF));
    }

    @MpiTest(ranks = 3, settings = "max_teams=2")
    void oneRankAtItsLimitFailsTheCallOnAll() {
        Intracomm world = MPI.COMM_WORLD;
        try (Intracomm shared = world.dup()) {
            Intracomm extra = world.splitStrided(1, 1, 1);
            String[] words = {"world rank 1 already holds 2", "max_teams"};
            assertError(MPI.ERR_OTHER, world::dup, words);
            assertError(MPI.ERR_OTHER, () -> shared.split(world.getRank(), 0), words);
            assertError(MPI.ERR_OTHER, () -> world.splitStrided(1, 1, 2), words);
            assertError(MPI.ERR_OTHER, () -> world.createGroup(world.getGroup(), 0), words);
            Intracomm late = world.iDup();
            assertError(MPI.ERR_OTHER, late.getRequest()::waitFor, words);
            assertThat(late.isNull()).isTrue();
            world.splitStrided(0, 2, 2).free();
            extra.free();
            assertError(MPI.ERR_OTHER, () -> world.split2d(2), "max_teams");
            try (Intracomm last = world.dup()) {
                assertThat(worldRanksOf(last)).containsExactly(0, 1, 2);
            }
        }
    }
}
