package casement.memory;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.constant.ConstantDescs;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodHandles.Lookup;
import java.lang.reflect.Constructor;
import java.util.Objects;

/**
 * Makes copies of a class that differ only in their constants, as a C++ template would.
 *
 * <p>A loop over segments is many times faster when the compiler knows its operator, its element type and the kinds of
 * its segments, but the JVM compiles and profiles each method once for all its callers. Each copy made here is a hidden
 * class with profiles and compiled code of its own, and reads its constants into {@code static final} fields.
 *
 * <p>A template class is top-level, has a constructor without parameters, and has no lambda, no nested class and no
 * signature that names itself.
 *
 * @param <T> the type through which copies are used
 */
public final class Template<T> {
    private final Lookup home;
    private final Class<T> type;
    private final byte[] classFile;

    /**
     * Reads the template's class file.
     *
     * @param home a lookup of any class in the template's package
     */
    public Template(Lookup home, Class<T> type, Class<? extends T> template) {
        this.home = home;
        this.type = type;
        String name = template.getSimpleName().concat(".class");
        try (InputStream in = Objects.requireNonNull(template.getResourceAsStream(name), name)) {
            this.classFile = in.readAllBytes();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Returns an instance of a new copy, for which {@link #constants} returns the argument. */
    public T specialize(Object constants) {
        try {
            Class<?> copy = home.defineHiddenClassWithClassData(classFile, constants, true).lookupClass();
            Constructor<? extends T> constructor = copy.asSubclass(type).getDeclaredConstructor();
            constructor.setAccessible(true);
            return constructor.newInstance();
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("cannot specialise a " + type.getName() + " for " + constants, e);
        }
    }

    /** Returns the constants of the copy that owns the lookup, or {@code original} in the template class itself. */
    public static <C> C constants(Lookup own, Class<C> type, C original) {
        try {
            return own.lookupClass().isHidden()
                    ? MethodHandles.classData(own, ConstantDescs.DEFAULT_NAME, type)
                    : original;
        } catch (IllegalAccessException e) {
            throw new LinkageError("a template must pass its own lookup", e);
        }
    }
}
