package casement.tests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import mpi.MPIException;
import org.junit.jupiter.api.function.Executable;

/** Assertions about calls that must fail. */
public final class Errors {
    private Errors() {}

    /** Asserts that the call throws an error of this class, whose message contains each of the texts. */
    public static void assertError(int errorClass, Executable call, String... inMessage) {
        MPIException error = assertThrows(MPIException.class, call);
        assertThat(error.getErrorClass()).as(error.getMessage()).isEqualTo(errorClass);
        for (String text : inMessage) {
            assertThat(error).hasMessageContaining(text);
        }
    }
}
