package casement.intercept;

import java.lang.invoke.MethodType;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * A method or constructor whose calls tools see.
 *
 * @param signature its name and descriptor, as its class file has them
 */
record PublicCall(String name, Executable method, String signature) {
    /** Debuggers and loggers call these. They are Java's, and no part of MPI. */
    private static final Set<String> OF_EVERY_OBJECT = Set.of("toString", "equals", "hashCode");

    /** Lists what these public classes declare, and what they inherit from classes that users cannot see. */
    static List<PublicCall> allOf(List<Class<?>> classes) {
        List<PublicCall> calls = new ArrayList<>();
        for (Class<?> type : classes) {
            String owner = type.getName().substring(type.getPackageName().length() + 1).replace('$', '.');
            for (Constructor<?> constructor : type.getConstructors()) {
                calls.add(of("new " + owner, constructor, "<init>", void.class));
            }
            Class<?> part = type;
            do {
                for (Method method : part.getDeclaredMethods()) {
                    if (isCall(method)) {
                        calls.add(of(owner + "." + method.getName(), method, method.getName(), method.getReturnType()));
                    }
                }
                part = part.getSuperclass();
            } while (!Modifier.isPublic(part.getModifiers()));
        }
        return calls;
    }

    private static PublicCall of(String name, Executable method, String nameInClassFile, Class<?> result) {
        MethodType type = MethodType.methodType(result, method.getParameterTypes());
        return new PublicCall(name, method, nameInClassFile + type.toMethodDescriptorString());
    }

    private static boolean isCall(Method method) {
        return Modifier.isPublic(method.getModifiers())
                && !Modifier.isAbstract(method.getModifiers())
                && !method.isBridge()
                && !OF_EVERY_OBJECT.contains(method.getName());
    }
}
