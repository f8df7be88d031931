package casement.tests.conformance;

enum Flavour {
    CREATE,
    ALLOCATE,
    DYNAMIC,
    SHARED;

    /** The value of {@code WIN_CREATE_FLAVOR}. */
    int code() {
        return ordinal() + 1;
    }
}
