package casement.window;

/** Where a window's memory comes from, in the order of MPI's {@code WIN_FLAVOR_} constants. */
public enum Flavor {
    CREATE,
    ALLOCATE,
    DYNAMIC,
    SHARED
}
