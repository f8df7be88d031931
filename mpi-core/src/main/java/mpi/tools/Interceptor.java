package mpi.tools;

/**
 * A tool that sees every MPI call of the program, before it runs and after it has ended.
 *
 * {@snippet :
 * public class SlowCalls implements Interceptor {
 *     @Override
 *     public void after(Call call) {
 *         if (call.durationNanos() > 1_000_000) {
 *             System.err.println(call.name() + " was slow at " + call.caller());
 *         }
 *     }
 * }
 * }
 *
 * <p>An interceptor is a public class with a public constructor that takes no arguments. List it in
 * {@code META-INF/services/mpi.tools.Interceptor}, or name it in the setting {@code interceptors}. Each rank makes one
 * instance, when it first uses the class {@code MPI}. Interceptors nest: {@link #before} runs on the listed ones and
 * then on the named ones, in order, and {@link #after} runs in the opposite order.
 *
 * <p>Both methods run on the thread that makes the call, so several threads may be in them at once. They may call MPI.
 * Such calls, and those of threads that an interceptor starts, are shown to no interceptor, and their errors are thrown
 * without running an error handler. What an interceptor throws changes nothing for the call or for other interceptors;
 * its first exception is printed.
 */
public interface Interceptor {
    /** Runs before the library has looked at the call, so its arguments may be illegal. */
    default void before(Call call) {}

    /**
     * Runs when the call has returned or thrown, with the object that {@link #before} got. A call that ends the job, by
     * {@code abort} or a fatal error handler, does neither.
     */
    default void after(Call call) {}
}
