package casement.osc;

/**
 * One way to reach other ranks' windows.
 *
 * <p><b>Threads.</b> A process has one instance, made by its public constructor for the first window. The threads that
 * make windows call it, several at once under {@code THREAD_MULTIPLE}.
 */
public interface OscComponent {
    /** The lower-case name by which {@code --mca osc} selects or excludes the component. */
    String name();

    /** Whether, and how well, the component reaches a rank. It has no side effects, and its answer never changes. */
    Offer query(Network network, int worldRank);

    /**
     * Makes the module of a window in which the component has won at least one rank. Other ranks may have chosen other
     * components, so this must not communicate.
     */
    OscModule create(WindowContext window);
}
