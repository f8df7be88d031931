package casement.tests.types;

import static casement.tests.Errors.assertError;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.IntStream;
import mpi.Info;
import mpi.MPI;
import mpi.junit.MpiTest;
import org.junit.jupiter.api.Test;

@MpiTest
class InfoTest {
    @Test
    void keysKeepTheOrderInWhichTheyWereFirstSet() {
        Info info = new Info();
        info.set("b", "1");
        info.set("a", "2");
        assertThat(keys(info)).containsExactly("b", "a");
        info.set("c", "");
        info.set("b", "3");
        info.delete("a");

        assertThat(keys(info)).containsExactly("b", "c");
        assertThat(info.get("b")).isEqualTo("3");
        assertThat(info.get("a")).isNull();
    }

    @Test
    void copiesAreIndependent() {
        Info info = new Info();
        info.set("key", "old");
        Info duplicate = info.dup();
        info.set("key", "new");
        Info clone = info.clone();
        info.free();
        info.close();

        assertThat(List.of(duplicate.get("key"), clone.get("key"))).containsExactly("old", "new");
        assertThat(List.of(info.isNull(), clone.isNull(), MPI.INFO_NULL.isNull())).containsExactly(true, false, true);
        assertError(MPI.ERR_INFO, info::size, "freed");
    }

    @Test
    void badKeysAndValuesAreRefused() {
        Info info = new Info();
        info.set("k".repeat(MPI.MAX_INFO_KEY), "v".repeat(MPI.MAX_INFO_VAL));

        assertError(MPI.ERR_INFO_KEY, () -> info.set("k".repeat(MPI.MAX_INFO_KEY + 1), "v"), "1 to 36");
        assertError(MPI.ERR_INFO_KEY, () -> info.get(""), "1 to 36");
        assertError(MPI.ERR_INFO_VALUE, () -> info.set("k", "v".repeat(MPI.MAX_INFO_VAL + 1)), "257 characters");
        assertError(MPI.ERR_INFO_VALUE, () -> info.set("k", null), "null");
        assertError(MPI.ERR_INFO_NOKEY, () -> info.delete("absent"), "absent");
        assertError(MPI.ERR_INFO_KEY, () -> info.getKey(1), "number 1 among 1");
        assertError(MPI.ERR_ARG, () -> info.getKey(-1), "number -1");
        assertError(MPI.ERR_INFO, () -> MPI.INFO_NULL.set("k", "v"), "INFO_NULL");
    }

    @Test
    void theEnvironmentDescribesTheJobAndCannotChange() {
        assertThat(keys(MPI.INFO_ENV)).contains("arch", "wdir", "ompi_np", "ompi_num_apps", "ompi_first_rank");
        assertThat(MPI.INFO_ENV.get("command")).isEqualTo("mpi.junit.Rank");
        assertThat(MPI.INFO_ENV.get("maxprocs")).isEqualTo("2");
        assertThat(MPI.INFO_ENV.get("host")).isEqualTo(MPI.getProcessorName());
        assertError(MPI.ERR_INFO, () -> MPI.INFO_ENV.delete("host"), "read-only");
        assertError(MPI.ERR_INFO, MPI.INFO_ENV::free, "predefined");
    }

    private static List<String> keys(Info info) {
        return IntStream.range(0, info.size()).mapToObj(info::getKey).toList();
    }
}
