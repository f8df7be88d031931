package casement.intercept;

import java.lang.classfile.ClassFile;
import java.lang.classfile.MethodModel;
import java.lang.classfile.MethodTransform;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.security.ProtectionDomain;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Puts an {@link Advice} around every public call, in classes that are already loaded. */
final class Weaver implements ClassFileTransformer {
    private final List<PublicCall> calls;

    /** For each class, the place in {@link #calls} of each signature. */
    private final Map<Class<?>, Map<String, Integer>> numbers = new HashMap<>();

    private volatile @Nullable RuntimeException failure;

    Weaver(List<PublicCall> calls) {
        this.calls = calls;
        for (int number = 0; number < calls.size(); number++) {
            PublicCall call = calls.get(number);
            numbers.computeIfAbsent(call.method().getDeclaringClass(), _ -> new HashMap<>())
                    .put(call.signature(), number);
        }
    }

    /** The weaver stays registered, so that the hooks survive when another agent has the classes transformed again. */
    void weave(Instrumentation jvm) throws UnmodifiableClassException {
        jvm.addTransformer(this, true);
        jvm.retransformClasses(numbers.keySet().toArray(new Class<?>[0]));
        RuntimeException dropped = failure;
        if (dropped != null) {
            throw dropped;
        }
    }

    @Override
    public byte @Nullable [] transform(
            @Nullable ClassLoader loader,
            @Nullable String name,
            @Nullable Class<?> loaded,
            @Nullable ProtectionDomain domain,
            byte[] original) {
        Map<String, Integer> bySignature = numbers.get(loaded);
        try {
            return bySignature == null ? null : rewrite(original, bySignature);
        } catch (RuntimeException e) {
            failure = e; // the JVM would ignore it, and keep the class as it is
            return null;
        }
    }

    private byte[] rewrite(byte[] original, Map<String, Integer> bySignature) {
        ClassFile format = ClassFile.of();
        return format.transformClass(
                format.parse(original),
                (type, member) -> {
                    Integer number = member instanceof MethodModel method ? bySignature.get(signatureOf(method)) : null;
                    if (number != null) {
                        Advice advice = new Advice(number, calls.get(number).method());
                        type.transformMethod((MethodModel) member, MethodTransform.transformingCode(advice));
                    } else {
                        type.with(member);
                    }
                });
    }

    private static String signatureOf(MethodModel method) {
        return method.methodName().stringValue() + method.methodType().stringValue();
    }
}
