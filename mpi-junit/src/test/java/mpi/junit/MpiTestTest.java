package mpi.junit;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import mpi.Comm;
import mpi.MPI;
import mpi.MPIException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.TestInfo;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The annotation as users write it. {@link ReportingTest} shows that these tests can fail. */
class MpiTestTest {
    private static int sumOverRanks(int value) {
        int[] sum = {value};
        MPI.COMM_WORLD.allReduce(sum, 1, MPI.INT, MPI.SUM);
        return sum[0];
    }

    @MpiTest
    @MpiTest(ranks = 1)
    void runsOncePerAnnotation(TestInfo test) {
        assertTrue(test.getDisplayName().startsWith(sumOverRanks(1) + " rank"));
    }

    @MpiTest
    @ParameterizedTest
    @ValueSource(ints = {3, 4})
    void everyRankGetsTheSameArgument(int value) {
        assertEquals(2 * value, sumOverRanks(value));
    }

    static Stream<Placement> placements() {
        return Stream.of(Placement.of(1), Placement.of(2).onNodes(2).with("max_teams", "7"));
    }

    @MpiTest(ranks = 99)
    @ParameterizedTest
    @MethodSource("placements")
    void anArgumentChoosesThePlacement(Placement placement) {
        assertEquals(placement.ranks(), sumOverRanks(1));
        assertEquals(placement.settings().get("max_teams"), System.getenv("CASEMENT_MAX_TEAMS"));
        try (var node = MPI.COMM_WORLD.splitType(Comm.TYPE_SHARED, 0, MPI.INFO_NULL)) {
            assertEquals(1, node.getSize());
        }
    }

    @MpiTest
    @RepeatedTest(2)
    void errorsThrowWhateverThePreviousTestLeft() {
        assertThrows(MPIException.class, () -> MPI.COMM_WORLD.send(null, 0, MPI.INT, 99, 0));
        MPI.COMM_WORLD.setErrhandler(MPI.ERRORS_ARE_FATAL);
        Thread.currentThread().interrupt();
    }

    @Test
    void anOrdinaryTestBesideThemStaysInThisProcess() {
        assertFalse(MPI.isInitialized());
    }

    @Nested
    @MpiTest
    class OnAClass {
        private static int sizeBeforeAll;
        private int sizeBeforeEach;

        @BeforeAll
        static void beforeAll() {
            sizeBeforeAll = sumOverRanks(1);
        }

        @BeforeEach
        void beforeEach() {
            sizeBeforeEach = sumOverRanks(1);
        }

        @AfterEach
        void afterEach() {
            assertEquals(sizeBeforeEach, sumOverRanks(1));
        }

        @Test
        void setUpAndParametersAreThoseOfTheRank(@TempDir Path directory) {
            assertEquals(2, sizeBeforeAll);
            assertEquals(2, sizeBeforeEach);
            assertTrue(Files.isDirectory(directory));
        }

        @MpiTest(ranks = 1)
        void aMethodOverridesItsClass() {
            assertEquals(1, sizeBeforeEach);
        }

        @TestFactory
        DynamicTest dynamicTestsRunOnTheRanks() {
            return DynamicTest.dynamicTest("sum", () -> assertEquals(2, sumOverRanks(1)));
        }
    }
}
