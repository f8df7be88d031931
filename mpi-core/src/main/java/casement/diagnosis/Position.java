package casement.diagnosis;

import java.util.Arrays;
import java.util.List;

/**
 * Where a thread is, in the user's terms.
 *
 * @param call the public MPI call that it is in, such as {@code Win.fence}, or empty
 * @param frames the innermost frames of its stack that are not the library's
 */
record Position(String call, List<String> frames) {
    private static final int MAX_FRAMES = 12;
    private static final String API_PACKAGE = "mpi.";

    /** The public classes whose methods are spread over superclasses with names that start the same. */
    private static final List<String> SPLIT_CLASSES = List.of("Win", "Comm");

    static Position of(StackTraceElement[] stack) {
        int entry = stack.length - 1;
        while (entry >= 0 && !isApi(stack[entry])) {
            entry--;
        }
        int first = entry + 1;
        // Outside MPI, one frame of the JDK says enough: Thread.sleep, and not how that is done.
        while (entry < 0 && first + 1 < stack.length && isJdk(stack[first]) && isJdk(stack[first + 1])) {
            first++;
        }
        List<String> frames =
                Arrays.stream(stack, first, stack.length)
                        .takeWhile(frame -> !frame.getClassName().startsWith("jdk.internal.reflect."))
                        .limit(MAX_FRAMES)
                        .map(StackTraceElement::toString)
                        .toList();
        return new Position(entry < 0 ? "" : callAt(stack[entry]), frames);
    }

    private static boolean isApi(StackTraceElement frame) {
        String type = frame.getClassName();
        return type.startsWith(API_PACKAGE) && type.indexOf('.', API_PACKAGE.length()) < 0;
    }

    private static boolean isJdk(StackTraceElement frame) {
        return "java.base".equals(frame.getModuleName());
    }

    private static String callAt(StackTraceElement frame) {
        String declaring = frame.getClassName().substring(API_PACKAGE.length());
        String type =
                declaring.contains("$")
                        ? declaring.replace('$', '.')
                        : SPLIT_CLASSES.stream().filter(declaring::startsWith).findAny().orElse(declaring);
        return frame.getMethodName().equals("<init>") ? "new " + type : type + "." + frame.getMethodName();
    }
}
