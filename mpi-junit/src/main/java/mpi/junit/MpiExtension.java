package mpi.junit;

import static org.junit.platform.commons.support.AnnotationSupport.findRepeatableAnnotations;
import static org.junit.platform.commons.support.AnnotationSupport.isAnnotated;

import java.io.IOException;
import java.lang.annotation.Annotation;
import java.lang.reflect.Method;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.TestTemplate;
import org.junit.jupiter.api.extension.DynamicTestInvocationContext;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ExtensionContext.Namespace;
import org.junit.jupiter.api.extension.InvocationInterceptor;
import org.junit.jupiter.api.extension.ReflectiveInvocationContext;
import org.junit.jupiter.api.extension.TestTemplateInvocationContext;
import org.junit.jupiter.api.extension.TestTemplateInvocationContextProvider;

/**
 * The extension behind {@link MpiTest}. In the JVM that JUnit was started in, the driver, it skips a test's methods and
 * has a job run the test instead. The ranks meet this extension again, and there it lets the methods run.
 */
final class MpiExtension implements TestTemplateInvocationContextProvider, InvocationInterceptor {
    private static final Namespace NAMESPACE = Namespace.create(MpiExtension.class);

    @Override
    public boolean supportsTestTemplate(ExtensionContext context) {
        return Stream.of(context.getRequiredTestMethod().getAnnotations()).noneMatch(MpiExtension::isOtherTemplate);
    }

    /** Whether something else, such as {@code @ParameterizedTest}, provides the method's invocations. */
    private static boolean isOtherTemplate(Annotation annotation) {
        Class<? extends Annotation> type = annotation.annotationType();
        return isAnnotated(type, TestTemplate.class)
                && !(annotation instanceof MpiTest || annotation instanceof MpiTest.List)
                && findRepeatableAnnotations(type, MpiTest.class).isEmpty();
    }

    @Override
    public Stream<TestTemplateInvocationContext> provideTestTemplateInvocationContexts(ExtensionContext context) {
        return annotations(context).stream().map(OnePlacement::new);
    }

    private record OnePlacement(MpiTest test) implements TestTemplateInvocationContext {
        @Override
        public String getDisplayName(int index) {
            return Placement.of(test).toString();
        }

        @Override
        public void prepareInvocation(ExtensionContext context) {
            context.getStore(NAMESPACE).put(MpiTest.class, test);
        }
    }

    /** The annotations that govern a test: those of the nearest method or class that has any. */
    private static List<MpiTest> annotations(ExtensionContext context) {
        MpiTest chosen = context.getStore(NAMESPACE).get(MpiTest.class, MpiTest.class);
        if (chosen != null) {
            return List.of(chosen);
        }
        List<MpiTest> own = findRepeatableAnnotations(context.getElement(), MpiTest.class);
        return own.isEmpty() ? context.getParent().map(MpiExtension::annotations).orElse(own) : own;
    }

    @Override
    public void interceptTestMethod(
            Invocation<Void> test, ReflectiveInvocationContext<Method> call, ExtensionContext context)
            throws Throwable {
        runTest(test, call.getArguments(), context);
    }

    @Override
    public void interceptTestTemplateMethod(
            Invocation<Void> test, ReflectiveInvocationContext<Method> call, ExtensionContext context)
            throws Throwable {
        runTest(test, call.getArguments(), context);
    }

    @Override
    public void interceptDynamicTest(Invocation<Void> test, DynamicTestInvocationContext call, ExtensionContext context)
            throws Throwable {
        runTest(test, List.of(), context);
    }

    private static void runTest(Invocation<Void> test, List<Object> arguments, ExtensionContext context)
            throws Throwable {
        if (Rank.current() != null) {
            test.proceed();
            return;
        }
        test.skip();
        Optional<Placement> chosen =
                Stream.concat(arguments.stream(), context.getTestInstance().stream())
                        .filter(Placed.class::isInstance)
                        .map(placed -> ((Placed) placed).placement())
                        .findFirst();
        List<MpiTest> annotations = annotations(context);
        for (MpiTest annotation : chosen.isPresent() ? annotations.subList(0, 1) : annotations) {
            runOnRanks(chosen.orElseGet(() -> Placement.of(annotation)), annotation.timeoutSeconds(), context);
        }
    }

    @SuppressWarnings("deprecation") // JUnit 5 lacks Store.computeIfAbsent
    private static void runOnRanks(Placement placement, int timeoutSeconds, ExtensionContext context)
            throws IOException, InterruptedException {
        if (timeoutSeconds < 1) {
            throw new IllegalArgumentException("timeoutSeconds must be at least 1: " + timeoutSeconds);
        }
        JobPool jobs =
                context.getRoot()
                        .getStore(NAMESPACE)
                        .getOrComputeIfAbsent(JobPool.class, _ -> new JobPool(Options.of(context)), JobPool.class);
        Objects.requireNonNull(jobs).run(placement, context.getUniqueId(), Duration.ofSeconds(timeoutSeconds));
    }

    @Override
    public void interceptBeforeAllMethod(
            Invocation<Void> method, ReflectiveInvocationContext<Method> call, ExtensionContext context)
            throws Throwable {
        runOnlyOnRanks(method, context);
    }

    @Override
    public void interceptBeforeEachMethod(
            Invocation<Void> method, ReflectiveInvocationContext<Method> call, ExtensionContext context)
            throws Throwable {
        runOnlyOnRanks(method, context);
    }

    @Override
    public void interceptAfterEachMethod(
            Invocation<Void> method, ReflectiveInvocationContext<Method> call, ExtensionContext context)
            throws Throwable {
        runOnlyOnRanks(method, context);
    }

    @Override
    public void interceptAfterAllMethod(
            Invocation<Void> method, ReflectiveInvocationContext<Method> call, ExtensionContext context)
            throws Throwable {
        runOnlyOnRanks(method, context);
    }

    private static void runOnlyOnRanks(Invocation<Void> method, ExtensionContext context) throws Throwable {
        Rank rank = Rank.current();
        if (rank == null) {
            method.skip();
        } else {
            context.getExecutionException().ifPresent(rank::fail);
            method.proceed();
        }
    }
}
