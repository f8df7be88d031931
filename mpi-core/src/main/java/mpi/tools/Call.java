package mpi.tools;

import java.lang.reflect.Executable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One call of a public method or constructor of the package {@code mpi}, as an {@link Interceptor} sees it. */
public interface Call {
    /** Returns the name that error messages use, such as {@code Win.put}, {@code Comm.send} or {@code new Win}. */
    String name();

    /** Returns the method or constructor, which tells overloads apart. Its declaring class may not be public. */
    Executable method();

    /** Returns the window, communicator or other object that was called; null for a static method or a constructor. */
    @Nullable Object receiver();

    /** Returns the arguments in order, with primitives boxed. The list cannot be changed. */
    List<@Nullable Object> arguments();

    /**
     * Returns the argument for the parameter of this name, such as {@code targetRank}.
     *
     * @throws IllegalArgumentException if the method has no such parameter
     */
    @Nullable Object argument(String parameter);

    /** Returns what the call returned or constructed; null before it has ended, if it threw, and for {@code void}. */
    @Nullable Object result();

    /** Returns what the call threw, or null. */
    @Nullable Throwable failure();

    /** Returns the {@link System#nanoTime} at which the library began the call. It is 0 in {@code before}. */
    long startNanos();

    /** Returns how long the call took, without the time of its interceptors. It is 0 in {@code before}. */
    long durationNanos();

    /**
     * Returns the line of the program that made the call. This walks the stack, which takes microseconds.
     *
     * @throws IllegalStateException outside this call's {@code before} and {@code after}
     */
    StackTraceElement caller();
}
