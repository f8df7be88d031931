package mpi.junit;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Inherited;
import java.lang.annotation.Repeatable;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.TestTemplate;
import org.junit.jupiter.api.extension.ExtendWith;

/**
 * Runs a test on every rank of a job. The test passes if it passes on all of them.
 *
 * {@snippet :
 * @MpiTest(ranks = 4, nodes = 2)
 * void everyRankContributes() {
 *     int[] count = {1};
 *     MPI.COMM_WORLD.allReduce(count, 1, MPI.INT, MPI.SUM);
 *     assertEquals(4, count[0]);
 * }
 * }
 *
 * <p>On a method it takes the place of {@code @Test}, or stands beside {@code @ParameterizedTest} or
 * {@code @RepeatedTest}. On a class it applies to every test that has no {@code @MpiTest} of its own. Repeat it to run
 * a test on several placements, or let a {@link Placed} argument choose one.
 *
 * <p>The test and its set-up and tear-down methods run on the ranks, where MPI is initialised at
 * {@code THREAD_MULTIPLE} and {@code COMM_WORLD} and {@code COMM_SELF} have {@code ERRORS_RETURN}. Tests with the same
 * placement share a job, so a test must not call {@code Init} or {@code Finalize}, and should free what it makes. After
 * a failure the job is replaced. Constructors and argument sources also run in the JVM that JUnit was started in, where
 * MPI is not initialised, and must give the same arguments in the same order everywhere.
 */
@Documented
@Inherited
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.METHOD, ElementType.TYPE})
@Repeatable(MpiTest.List.class)
@TestTemplate
@ExtendWith(MpiExtension.class)
public @interface MpiTest {
    /** The number of processes. */
    int ranks() default 2;

    /** The number of simulated nodes that the ranks are spread over, with loopback TCP between them. */
    int nodes() default 1;

    /** The job's settings, each as {@code name=value}; for example {@code osc=tcp}. */
    String[] settings() default {};

    /** How long the test may take before it fails with a hang report. Starting the job does not count. */
    int timeoutSeconds() default 60;

    /** Holds repeated {@link MpiTest} annotations; the compiler writes it. */
    @Documented
    @Inherited
    @Retention(RetentionPolicy.RUNTIME)
    @Target({ElementType.METHOD, ElementType.TYPE})
    @TestTemplate
    @ExtendWith(MpiExtension.class)
    @interface List {
        /** The annotations, in the order in which they were written. */
        MpiTest[] value();
    }
}
