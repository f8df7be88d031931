package casement.intercept;

import casement.error.ErrorClass;
import casement.feed.Feed;
import casement.settings.Setting;
import java.io.IOException;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.lang.reflect.InvocationTargetException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import mpi.tools.Interceptor;

/** The interceptors that this process has been given. Every failure to install one is an {@code MpiError}. */
public final class Tools {
    private final ServiceLoader<Interceptor> listed = ServiceLoader.load(Interceptor.class);
    private final List<String> named = new ArrayList<>(Setting.INTERCEPTORS.list());

    /** Runs no tool's code yet. */
    public Tools() {
        if (System.getenv(Feed.VARIABLE) != null) {
            named.add(Feed.WRITER);
        }
    }

    /** Tells whether there is anything to install. Every process asks, so this loads no further class. */
    public boolean exist() {
        try {
            return !named.isEmpty() || listed.iterator().hasNext();
        } catch (ServiceConfigurationError e) {
            throw cannotList(e);
        }
    }

    /** Makes the tools, and shows them every call of these classes from now on. */
    public void install(List<Class<?>> publicClasses) {
        try {
            Instrumentation jvm = LateAgent.start();
            List<PublicCall> calls = PublicCall.allOf(publicClasses);
            Hook.connect(calls, create());
            new Weaver(calls).weave(jvm);
        } catch (IOException | ReflectiveOperationException | UnmodifiableClassException e) {
            throw ErrorClass.OTHER.error("cannot install the interceptors: %s", causeOf(e));
        }
    }

    /** A class that is both listed and named runs once. */
    private List<Interceptor> create() {
        Map<String, Interceptor> byName = new LinkedHashMap<>();
        Actor.TOOL.takeOver();
        try {
            listed.forEach(tool -> byName.put(tool.getClass().getName(), tool));
            named.forEach(name -> byName.computeIfAbsent(name, Tools::create));
        } catch (ServiceConfigurationError e) {
            throw cannotList(e);
        } finally {
            Actor.PROGRAM.takeOver();
        }
        return List.copyOf(byName.values());
    }

    private static Interceptor create(String name) {
        try {
            Class<?> type = Class.forName(name, true, Thread.currentThread().getContextClassLoader());
            if (!Interceptor.class.isAssignableFrom(type)) {
                throw ErrorClass.ARG.error("the interceptor %s does not implement mpi.tools.Interceptor", name);
            }
            return (Interceptor) type.getConstructor().newInstance();
        } catch (ClassNotFoundException e) {
            throw ErrorClass.ARG.error("the setting interceptors names %s, which is not on the class path", name);
        } catch (NoSuchMethodException | IllegalAccessException | InstantiationException e) {
            throw ErrorClass.ARG.error(
                    "the interceptor %s must be a public class with a public constructor without parameters", name);
        } catch (InvocationTargetException | LinkageError e) {
            throw ErrorClass.OTHER.error("cannot make the interceptor %s: %s", name, causeOf(e));
        }
    }

    private static RuntimeException cannotList(ServiceConfigurationError e) {
        return ErrorClass.OTHER.error("%s%s", e.getMessage(), e.getCause() == null ? "" : ": " + e.getCause());
    }

    private static Throwable causeOf(Throwable wrapper) {
        return wrapper.getCause() == null ? wrapper : wrapper.getCause();
    }
}
