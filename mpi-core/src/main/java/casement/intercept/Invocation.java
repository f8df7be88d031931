package casement.intercept;

import java.lang.StackWalker.StackFrame;
import java.lang.reflect.Executable;
import java.lang.reflect.Parameter;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import mpi.tools.Call;
import org.jspecify.annotations.Nullable;

/** One call, from {@link Hook#enter} to its end. */
final class Invocation implements Call {
    private static final StackWalker STACK = StackWalker.getInstance();

    private final PublicCall called;
    private final @Nullable Object receiver;
    private final @Nullable Object[] arguments;
    private @Nullable Object result;
    private @Nullable Throwable failure;
    private long start;
    private long duration;

    /** The thread that is showing this call to the tools at the moment. */
    private @Nullable Thread showing;

    Invocation(PublicCall called, @Nullable Object receiver, @Nullable Object[] arguments) {
        this.called = called;
        this.receiver = receiver;
        this.arguments = arguments;
    }

    /** Gives the thread to the tools. */
    void show() {
        showing = Thread.currentThread();
        Actor.TOOL.takeOver();
    }

    /** Takes the thread back from the tools. */
    void passTo(Actor next) {
        showing = null;
        next.takeOver();
    }

    void begin() {
        start = System.nanoTime();
    }

    void end(@Nullable Object returned, @Nullable Throwable thrown) {
        duration = System.nanoTime() - start;
        result = returned;
        failure = thrown;
    }

    @Override
    public String name() {
        return called.name();
    }

    @Override
    public Executable method() {
        return called.method();
    }

    @Override
    public @Nullable Object receiver() {
        return receiver;
    }

    @Override
    public List<@Nullable Object> arguments() {
        return Collections.unmodifiableList(Arrays.asList(arguments));
    }

    @Override
    public @Nullable Object argument(String parameter) {
        Parameter[] parameters = method().getParameters();
        for (int i = 0; i < parameters.length; i++) {
            if (parameters[i].getName().equals(parameter)) {
                return arguments[i];
            }
        }
        throw new IllegalArgumentException(
                name()
                        + " has no parameter \""
                        + parameter
                        + "\", only "
                        + Arrays.stream(parameters).map(Parameter::getName).toList());
    }

    @Override
    public @Nullable Object result() {
        return result;
    }

    @Override
    public @Nullable Throwable failure() {
        return failure;
    }

    @Override
    public long startNanos() {
        return start;
    }

    @Override
    public long durationNanos() {
        return duration;
    }

    @Override
    public StackTraceElement caller() {
        if (showing != Thread.currentThread()) {
            throw new IllegalStateException("the caller of " + name() + " is known only inside before and after");
        }
        // From the top: the tool, the hook, the public method and its bridges, the program.
        return STACK.walk(frames ->
                        frames.dropWhile(frame -> !isHook(frame))
                                .filter(frame -> !isHook(frame) && !isPublicClass(frame))
                                .findFirst())
                .map(StackFrame::toStackTraceElement)
                .orElseGet(() -> new StackTraceElement(Thread.class.getName(), "run", null, -1));
    }

    @Override
    public String toString() {
        return name() + arguments();
    }

    private static boolean isHook(StackFrame frame) {
        return frame.getClassName().equals(Hook.class.getName());
    }

    private static boolean isPublicClass(StackFrame frame) {
        return frame.getClassName().startsWith("mpi.") && frame.getClassName().lastIndexOf('.') == "mpi".length();
    }
}
