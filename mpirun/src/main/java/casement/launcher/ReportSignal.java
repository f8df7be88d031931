package casement.launcher;

import casement.launcher.job.RunningJob;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import org.jspecify.annotations.Nullable;

/**
 * Prints the hang report on SIGUSR1, and lets the job go on. Java's only way to handle a signal is {@code
 * sun.misc.Signal}, which is called by reflection because javac's warning about it cannot be suppressed.
 */
final class ReportSignal implements InvocationHandler {
    private final RunningJob job;

    private ReportSignal(RunningJob job) {
        this.job = job;
    }

    static void install(RunningJob job) {
        try {
            Class<?> signal = Class.forName("sun.misc.Signal");
            Class<?> handler = Class.forName("sun.misc.SignalHandler");
            Object reporter =
                    Proxy.newProxyInstance(
                            ReportSignal.class.getClassLoader(), new Class<?>[] {handler}, new ReportSignal(job));
            signal.getMethod("handle", signal, handler)
                    .invoke(null, signal.getConstructor(String.class).newInstance("USR1"), reporter);
        } catch (ReflectiveOperationException e) {
            job.say("SIGUSR1 will not print a report: " + e);
        }
    }

    /** The JVM calls only {@code handle}, on a new thread for each signal. */
    @Override
    public @Nullable Object invoke(Object proxy, Method method, Object[] arguments) {
        job.say("the state of the job, which goes on:\n" + job.hangReport());
        return null;
    }
}
