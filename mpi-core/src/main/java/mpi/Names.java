package mpi;

import org.jspecify.annotations.Nullable;

/** The rule for the names of communicators, windows and datatypes. */
final class Names {
    private Names() {}

    /** Returns the name as it is stored: cut, as in C, to one character less than {@code MAX_OBJECT_NAME}. */
    static String checked(@Nullable String name) {
        String given = Arguments.present(name, "the name");
        int limit = MPI.MAX_OBJECT_NAME - 1;
        return given.codePointCount(0, given.length()) <= limit
                ? given
                : given.substring(0, given.offsetByCodePoints(0, limit));
    }
}
