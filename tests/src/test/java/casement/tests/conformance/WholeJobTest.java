package casement.tests.conformance;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import casement.tests.Run;
import java.util.List;
import mpi.Errhandler;
import mpi.MPI;
import mpi.MPIException;
import mpi.Win;
import mpi.junit.MpiTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The rules that a shared job cannot show: fatal handlers, calls outside Init and Finalize, and no checks. */
class WholeJobTest {
    static final class FatalError {
        public static void main(String[] args) {
            MPI.Init(args);
            MPI.COMM_WORLD.setErrhandler(MPI.ERRORS_RETURN);
            Win win = Win.createDynamic(MPI.INFO_NULL, MPI.COMM_WORLD);
            switch (args[0]) {
                case "abort" -> win.setErrhandler(MPI.ERRORS_ABORT);
                case "chain" ->
                        win.setErrhandler(
                                Errhandler.of(_ -> System.out.println("callback")).andThen(MPI.ERRORS_ARE_FATAL));
                default -> {}
            }
            if (MPI.COMM_WORLD.getRank() == 1) {
                try {
                    win.detach(MPI.newByteBuffer(8));
                } finally {
                    System.out.println("survived");
                }
            }
            win.free();
            MPI.Finalize();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"default", "abort", "chain"})
    void aFatalHandlerEndsTheJobWithTheStackTrace(String handler) {
        Run run = Run.mpirun(List.of("-np", "2"), FatalError.class, handler);
        assertNotEquals(0, run.status());
        assertEquals(handler.equals("chain") ? List.of("callback") : List.of(), run.lines());
        assertThat(run.err()).contains("Win.detach", "ERR_BASE", "rank 1", "FatalError.main");
    }

    static final class OutsideTheJob {
        public static void main(String[] args) {
            assertThrows(MPIException.class, () -> Win.createDynamic(MPI.INFO_NULL, MPI.COMM_WORLD));
            MPI.Init(args);
            Win neverFreed = Win.allocate(8, 1, MPI.INFO_NULL, MPI.COMM_WORLD);
            neverFreed.lockAll(0);
            neverFreed.putLong(0, 0, 1);
            neverFreed.unlockAll();
            neverFreed.fence(0);
            MPI.Finalize();
            assertThrows(MPIException.class, () -> neverFreed.putLong(0, 0, 1));
            assertThrows(MPIException.class, () -> neverFreed.detach(null));
        }
    }

    @Test
    void callsThrowBeforeInitAndAfterFinalizeWhichReleasesWindows() {
        assertEquals("", Run.mpirun(List.of("-np", "2"), OutsideTheJob.class).succeeded().err());
        assertEquals("", Run.java(OutsideTheJob.class).succeeded().err());
    }

    @MpiTest(settings = "mpi_param_check=0")
    void boundsAreCheckedWhenArgumentsAreNot() {
        try (Win win = Win.allocate(8, 1, MPI.INFO_NULL, MPI.COMM_WORLD)) {
            win.setErrhandler(MPI.ERRORS_RETURN);
            try (Win.Epoch _ = win.lockAll(0)) {
                for (Call call : Call.values()) {
                    assertEquals(
                            MPI.ERR_RMA_RANGE,
                            assertThrows(MPIException.class, () -> call.issue(win, 1, 1)).getErrorClass());
                    assertThrows(MPIException.class, () -> call.issue(win, 1, -8));
                    assertThrows(MPIException.class, () -> call.issue(win, 2, 0));
                }
                assertThrows(MPIException.class, () -> win.put(new byte[7], 8, MPI.BYTE, 1, 0, 8, MPI.BYTE));
            }
            MPI.COMM_WORLD.barrier();
            assertEquals(0, win.memory().get(JAVA_LONG, 0));
        }
    }
}
