package casement.tests.model;

import static org.assertj.core.api.Assertions.assertThat;

import casement.tests.Launch;
import casement.tests.Run;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import mpi.junit.Placement;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** {@code -Dcasement.model.seed=N} picks other programs, or repeats those of a failure. */
class ModelTest {
    private static final long SEED = Long.getLong("casement.model.seed", 1);
    private static final int QUICK_OPERATIONS = 6_000;
    private static final int LONG_OPERATIONS = Integer.getInteger("casement.model.operations", 500_000);

    private static final List<Placement> PLACEMENTS =
            List.of(
                    Placement.of(3),
                    Placement.of(2).with("osc", "tcp"),
                    Placement.of(3).onNodes(3),
                    Placement.of(4).onNodes(2));

    static Stream<Arguments> jobs() {
        Stream<Arguments> everyPlacement =
                PLACEMENTS.stream()
                        .flatMap(placement ->
                                Stream.of(Threads.SINGLE, Threads.MULTIPLE)
                                        .map(level -> Arguments.of(placement, level)));
        return Stream.concat(everyPlacement, Stream.of(Arguments.of(Placement.of(3).onNodes(2), Threads.SERIALIZED)));
    }

    /** Every placement once. Each transport meets both one thread and several. */
    static Stream<Arguments> quickJobs() {
        return Stream.of(
                Arguments.of(Placement.of(3), Threads.SINGLE),
                Arguments.of(Placement.of(2).with("osc", "tcp"), Threads.MULTIPLE),
                Arguments.of(Placement.of(3).onNodes(3), Threads.SINGLE),
                Arguments.of(Placement.of(4).onNodes(2), Threads.MULTIPLE),
                Arguments.of(Placement.of(3).onNodes(2), Threads.SERIALIZED));
    }

    @ParameterizedTest
    @MethodSource("quickJobs")
    void randomProgramsAgreeWithTheModel(Placement placement, Threads level) {
        Launch launch = Launch.brief(placement);
        check(placement, launch.run(RandomProgram.class, seed(placement, level), level, QUICK_OPERATIONS));
    }

    @Test
    void soDoTheyOnThePrivateMemoryOfAPlainJvm() {
        check("plain java", Run.java(RandomProgram.class, "" + SEED, "MULTIPLE", "" + QUICK_OPERATIONS));
    }

    @Tag("long")
    @ParameterizedTest
    @MethodSource("jobs")
    void longProgramsAgreeWithTheModel(Placement placement, Threads level) {
        Launch launch = Launch.of(placement).within(Duration.ofMinutes(30));
        check(placement, launch.run(RandomProgram.class, seed(placement, level), level, LONG_OPERATIONS));
    }

    private static long seed(Placement placement, Threads level) {
        return SEED * 1_000_003 + (placement + " " + level).hashCode();
    }

    private static void check(Object where, Run run) {
        assertThat(run.status()).as("casement.model.seed=%d, %s: %s", SEED, where, run).isZero();
        assertThat(run.out()).contains("agreed with the model");
        System.out.print("casement.model.seed=" + SEED + ", " + where + ": " + run.out());
    }
}
