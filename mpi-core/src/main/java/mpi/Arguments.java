package mpi;

import casement.error.ErrorClass;
import org.jspecify.annotations.Nullable;

/** Checks that arguments of any kind share. */
final class Arguments {
    private Arguments() {}

    /** Returns the argument, or raises {@code ERR_ARG} if it is null. */
    static <T> T present(@Nullable T argument, String name) {
        if (argument == null) {
            throw ErrorClass.ARG.error("%s is null", name);
        }
        return argument;
    }
}
