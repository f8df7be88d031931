package casement.tests.hang;

import static org.assertj.core.api.Assertions.assertThat;

import casement.tests.Run;
import mpi.MPI;
import org.junit.jupiter.api.Test;

/** A job that only seems stuck runs to its end. The jobs do little but sleep, so they run side by side. */
class NoFalseAlarmTest {
    @Test
    void jobsThatCanGoOnAreLeftAlone() {
        try (Run.Started slowRank = start(Scenario.SLOW_RANK, "-np 2 --simulate-nodes 2", MPI.THREAD_SINGLE);
                Run.Started lateThread = start(Scenario.LATE_THREAD, "-np 2", MPI.THREAD_MULTIPLE);
                Run.Started lateStore = start(Scenario.LATE_STORE, "-np 2", MPI.THREAD_FUNNELED);
                Run.Started slowFunction = start(Scenario.SLOW_USER_FUNCTION, "-np 2", MPI.THREAD_SINGLE)) {
            assertFinishes(slowRank);
            assertFinishes(lateThread);
            assertFinishes(lateStore);
            assertFinishes(slowFunction);
        }
    }

    @Test
    void threadMultipleAndTheSettingLeaveADeadlockToTheTimeout() {
        String options = "-np 1 --timeout 4";
        try (Run.Started threads = start(Scenario.RECEIVE_FROM_SELF, options, MPI.THREAD_MULTIPLE);
                Run.Started off =
                        start(Scenario.RECEIVE_FROM_SELF, options + " --mca deadlock_detection 0", MPI.THREAD_SINGLE)) {
            assertThat(threads.await(Run.DEADLINE).err()).contains("--timeout of 4 s");
            assertThat(off.await(Run.DEADLINE).err()).contains("--timeout of 4 s");
        }
    }

    private static Run.Started start(Scenario scenario, String options, int threadLevel) {
        return new Run.Started(scenario.process(options, threadLevel));
    }

    private static void assertFinishes(Run.Started job) {
        assertThat(job.await(Run.DEADLINE).succeeded().lines()).containsExactly("done", "done");
    }
}
