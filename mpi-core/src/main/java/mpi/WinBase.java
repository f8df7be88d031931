package mpi;

import casement.error.ErrorClass;
import casement.error.MpiError;
import casement.job.Job;
import casement.settings.Checks;
import casement.window.Flavor;
import casement.window.Target;
import casement.window.Turnstile;
import casement.window.Window;
import org.jspecify.annotations.Nullable;

/** The handle behind {@link Win}: the checks that all its calls share, and the calls that describe a window. */
abstract class WinBase {
    /**
     * Initialised by the first window. As a constant it lets the compiler drop the turnstile's code, with which a put
     * is too large to be inlined into its caller.
     */
    private static final class Threads {
        static final boolean MULTIPLE = Job.current().threadLevel() == Constants.THREAD_MULTIPLE;
    }

    final ErrorScope errors = new ErrorScope(Errhandler.FATAL);

    private final Window window;
    private final @Nullable Target[] targets;
    private final @Nullable Turnstile turnstile;
    private final long declaredSize;
    private final Attributes attributes = new Attributes(Attributes.Owner.WIN);

    /** @param declaredSize the size that the user gave, which Open MPI's constructor lets exceed the memory */
    WinBase(Window window, long declaredSize) {
        this.window = window;
        this.targets = window.targets().table();
        this.turnstile = Threads.MULTIPLE ? window.turnstile() : null;
        this.declaredSize = declaredSize;
    }

    /** The first check of every call: MPI is running, and the window has not been freed. */
    final Window window() {
        if (window.isFreed()) {
            Job.current();
            throw window.name().freed();
        }
        return window;
    }

    /** Keeps another thread's {@code free} waiting until the ticket that this returns is given to {@link #leave}. */
    final int enter() {
        if (!Threads.MULTIPLE || turnstile == null) {
            return 0;
        }
        try {
            return turnstile.enter();
        } catch (MpiError freed) {
            Job.current();
            throw freed;
        }
    }

    final void leave(int ticket) {
        if (Threads.MULTIPLE && turnstile != null) {
            turnstile.leave(ticket);
        }
    }

    /** The target for a rank if it has been used before and the window is live, which spares a call all its checks. */
    final @Nullable Target known(int rank) {
        return rank >= 0 && rank < targets.length ? targets[rank] : null;
    }

    /** The target for a member of a live window. */
    final Target target(int rank) {
        Target target = targets[rank];
        return target != null ? target : window.targets().get(rank);
    }

    /**
     * Whether a rank is a member rather than {@code PROC_NULL}. Anything else is {@code ERR_RANK}, whatever the
     * settings.
     */
    final boolean isMember(int rank) {
        if (rank != Constants.PROC_NULL && (rank < 0 || rank >= targets.length)) {
            throw ErrorClass.RANK.error(
                    "rank %d is not in %s, which has %d ranks", rank, window.name().get(), targets.length);
        }
        return rank != Constants.PROC_NULL;
    }

    /**
     * The target for a rank if an access epoch to it is open and in use, so that nothing about either needs checking.
     */
    final @Nullable Target open(int rank) {
        Target target = known(rank);
        return target != null && target.isOpen() ? target : null;
    }

    /** The target, once the window, the rank and the epoch have been checked; or null for {@code PROC_NULL}. */
    final @Nullable Target admit(int rank, long disp) {
        Target target = open(rank);
        return target != null ? target : checkAndAdmit(rank, disp);
    }

    /** Follows an operation that was admitted and accepted, and tells the epoch if it was the target's first. */
    final void used(Target target) {
        if (!target.isOpen()) {
            window.epochs().used(target);
        }
    }

    final void requireDisplacement(long disp) {
        if (disp < 0 && window.flavor() != Flavor.DYNAMIC) {
            throw ErrorClass.DISP.error("the displacement %d is negative", disp);
        }
    }

    /** The window is gone: errors now go to {@code COMM_WORLD}'s handler. */
    final void retire() {
        errors.retire();
        attributes.clear();
    }

    final boolean isFreed() {
        return window.isFreed();
    }

    static void requireAssertion(int assertion, int allowed) {
        if (Checks.ENABLED && (assertion & ~allowed) != 0) {
            throw ErrorClass.ASSERT.error(
                    "the assertion is %d, but this call allows only the bits of %d", assertion, allowed);
        }
    }

    /** Tells whether the window has been freed. Works at any time. */
    public boolean isNull() {
        return isFreed();
    }

    /** Returns the window's ranks as a new group, which is that of the communicator it was made on. Local. */
    public Group getGroup() {
        try {
            return new Group(window().ranks());
        } catch (RuntimeException e) {
            throw errors.raise("Win.getGroup", e);
        }
    }

    /** Returns the window's name on this rank, which is empty at first. Local. */
    public String getName() {
        try {
            return window().name().given();
        } catch (RuntimeException e) {
            throw errors.raise("Win.getName", e);
        }
    }

    /** Sets the name by which errors, hang reports and traces refer to the window. Local. Null is {@code ERR_ARG}. */
    public void setName(String name) {
        try {
            window().name().set(Names.checked(name));
        } catch (RuntimeException e) {
            throw errors.raise("Win.setName", e);
        }
    }

    /** Returns a new object with every hint that the window knows, defaults included. Local. */
    public Info getInfo() {
        try {
            return Info.of(window().hints().snapshot());
        } catch (RuntimeException e) {
            throw errors.raise("Win.getInfo", e);
        }
    }

    /**
     * Changes the hints that {@code info} names, and ignores unknown ones. Collective, but does not wait for the other
     * ranks. A null or freed info is {@code ERR_INFO}.
     */
    public void setInfo(Info info) {
        try {
            Window live = window();
            if (info == null || info.equals(Info.NULL)) {
                throw ErrorClass.INFO.error("the info is null");
            }
            live.hints().update(Info.entriesOf(info));
        } catch (RuntimeException e) {
            throw errors.raise("Win.setInfo", e);
        }
    }

    /** Returns this rank's error handler for the window. Every window starts with {@link MPI#ERRORS_ARE_FATAL}. */
    public Errhandler getErrhandler() {
        try {
            window();
            return errors.handler();
        } catch (RuntimeException e) {
            throw errors.raise("Win.getErrhandler", e);
        }
    }

    /** Sets this rank's error handler for the window. Local. Null is {@code ERR_ARG}. */
    public void setErrhandler(Errhandler errhandler) {
        try {
            window();
            errors.setHandler(errhandler);
        } catch (RuntimeException e) {
            throw errors.raise("Win.setErrhandler", e);
        }
    }

    /** Runs the window's error handler with this code, and returns normally unless the handler ends the job. */
    public void callErrhandler(int errorCode) {
        try {
            window();
        } catch (RuntimeException e) {
            throw errors.raise("Win.callErrhandler", e);
        }
        errors.callHandler("Win.callErrhandler", errorCode);
    }

    /**
     * Returns an attribute: one of {@link MPI}'s {@code WIN_} keys, or the very object that was set under a user's key,
     * or null. Local. An invalid key is {@code ERR_KEYVAL}.
     */
    public @Nullable Object getAttr(int keyval) {
        try {
            Window live = window();
            return switch (keyval) {
                case Constants.WIN_BASE -> (Object) live.ownMemory().address();
                case Constants.WIN_SIZE ->
                        declaredSize == (int) declaredSize ? (Object) (int) declaredSize : declaredSize;
                case Constants.WIN_DISP_UNIT -> (Object) live.unit(live.rank());
                case Constants.WIN_CREATE_FLAVOR -> (Object) flavorConstant(live.flavor());
                case Constants.WIN_MODEL -> (Object) Constants.WIN_UNIFIED;
                default -> attributes.get(keyval);
            };
        } catch (RuntimeException e) {
            throw errors.raise("Win.getAttr", e);
        }
    }

    /** Keeps an object under a key from {@link Win#createKeyval}. Local. Any other key is {@code ERR_KEYVAL}. */
    public void setAttr(int keyval, @Nullable Object value) {
        try {
            window();
            attributes.set(keyval, value);
        } catch (RuntimeException e) {
            throw errors.raise("Win.setAttr", e);
        }
    }

    /** Drops the attribute with a key from {@link Win#createKeyval}. Local. Any other key is {@code ERR_KEYVAL}. */
    public void deleteAttr(int keyval) {
        try {
            window();
            attributes.delete(keyval);
        } catch (RuntimeException e) {
            throw errors.raise("Win.deleteAttr", e);
        }
    }

    /** Returns the name by which reports refer to the window, such as {@code window "halo"}. */
    @Override
    public String toString() {
        return window.name().get();
    }

    private @Nullable Target checkAndAdmit(int rank, long disp) {
        window();
        boolean member = isMember(rank);
        requireDisplacement(disp);
        return member ? window.epochs().admit(rank) : null;
    }

    private static int flavorConstant(Flavor flavor) {
        return switch (flavor) {
            case CREATE -> Constants.WIN_FLAVOR_CREATE;
            case ALLOCATE -> Constants.WIN_FLAVOR_ALLOCATE;
            case DYNAMIC -> Constants.WIN_FLAVOR_DYNAMIC;
            case SHARED -> Constants.WIN_FLAVOR_SHARED;
        };
    }
}
