package casement.intercept;

/** On whose behalf a thread is running. Only the program's calls are shown to tools. */
public enum Actor {
    PROGRAM,
    LIBRARY,
    TOOL;

    /** Inherited, so that a thread works for whoever started it. */
    private static final ThreadLocal<Actor> CURRENT =
            new InheritableThreadLocal<>() {
                @Override
                protected Actor initialValue() {
                    return PROGRAM;
                }
            };

    /** Returns the actor of this thread. Without tools that is always the program. */
    public static Actor current() {
        return CURRENT.get();
    }

    /** Runs an error handler or operator of the program's from inside the library. Its calls are the program's. */
    public static void callBack(Runnable callback) {
        Actor outer = current();
        (outer == LIBRARY ? PROGRAM : outer).takeOver();
        try {
            callback.run();
        } finally {
            outer.takeOver();
        }
    }

    void takeOver() {
        CURRENT.set(this);
    }
}
