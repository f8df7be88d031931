package casement.intercept;

import casement.error.MpiError;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import mpi.tools.Call;
import mpi.tools.Interceptor;
import org.jspecify.annotations.Nullable;

/** The one path from the public methods to the tools. Only code that {@link Weaver} has written calls it. */
public final class Hook {
    private static final Set<Class<?>> FAILED_TOOLS = ConcurrentHashMap.newKeySet();

    private static volatile List<PublicCall> calls = List.of();
    private static volatile List<Interceptor> tools = List.of();

    private Hook() {}

    static void connect(List<PublicCall> numberedCalls, List<Interceptor> outermostFirst) {
        calls = List.copyOf(numberedCalls);
        tools = List.copyOf(outermostFirst);
    }

    /** Starts a call. Returns what its end must pass back, which is null if the call is not the program's. */
    public static @Nullable Call enter(int number, @Nullable Object receiver, @Nullable Object[] arguments) {
        if (Actor.current() != Actor.PROGRAM) {
            return null;
        }
        Invocation call = new Invocation(calls.get(number), receiver, arguments);
        call.show();
        for (Interceptor tool : tools) {
            try {
                tool.before(call);
            } catch (Throwable thrown) {
                report(tool, "before", call, thrown);
            }
        }
        call.passTo(Actor.LIBRARY);
        call.begin();
        return call;
    }

    /** Ends a call that is about to return. */
    public static void returned(@Nullable Object result, @Nullable Call call) {
        leave(call, result, null);
    }

    /** Ends a call that is about to throw. */
    public static void threw(Throwable failure, @Nullable Call call) {
        leave(call, null, failure);
    }

    private static void leave(@Nullable Call entered, @Nullable Object result, @Nullable Throwable failure) {
        if (!(entered instanceof Invocation call)) {
            return;
        }
        call.end(result, failure);
        call.show();
        List<Interceptor> stack = tools;
        for (int i = stack.size() - 1; i >= 0; i--) {
            try {
                stack.get(i).after(call);
            } catch (Throwable thrown) {
                report(stack.get(i), "after", call, thrown);
            }
        }
        call.passTo(Actor.PROGRAM);
    }

    /** A tool that fails at every call would drown the program's output, so only its first failure is printed. */
    private static void report(Interceptor tool, String when, Call call, Throwable thrown) {
        if (FAILED_TOOLS.add(tool.getClass())) {
            System.err.print(
                    "casement: the interceptor "
                            + tool.getClass().getName()
                            + " failed "
                            + when
                            + " "
                            + call.name()
                            + ". The program goes on, and further failures are not shown.\n"
                            + MpiError.traceOf(thrown));
        }
    }
}
