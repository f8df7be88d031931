package mpi;

import casement.comm.Communicator;
import casement.error.ErrorClass;
import casement.job.Job;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A communicator: an ordered set of ranks, with a space of its own for messages and collective calls.
 *
 * <p>A call is collective only if it says so. Errors go to the communicator's handler.
 *
 * <p><b>Collective calls.</b> Every rank makes the same ones in the same order, one thread at a time. When a blocking
 * call returns, its buffers may be reused, though other ranks may still be in it. A nonblocking call never matches a
 * blocking one. Reductions combine in rank order unless the operator commutes, and give the same bits on every run with
 * the same placement of ranks.
 *
 * <p><b>Their errors.</b> A call that is refused for its arguments has not happened: {@code ERR_BUFFER},
 * {@code ERR_COUNT}, {@code ERR_TYPE}, {@code ERR_OP}, {@code ERR_ROOT}, and {@code ERR_ARG} for an array that is too
 * short. Ranks that disagree get {@code ERR_OTHER} (another call, or a rank that has finalized), {@code ERR_ROOT},
 * {@code ERR_OP} or {@code ERR_TRUNCATE} (sizes), and then so does every later collective call on the communicator. Any
 * call on a null communicator is {@code ERR_COMM}.
 */
public abstract class Comm extends CommReductions implements Freeable, Cloneable {
    /** For {@link Intracomm#splitType}: the ranks that can share memory. */
    public static final int TYPE_SHARED = 0;

    private final Map<String, String> hints = new LinkedHashMap<>();
    private Attributes attributes = new Attributes(Attributes.Owner.COMM);
    private volatile @Nullable String name;
    private @Nullable Request request;

    Comm(@Nullable Communicator communicator, ErrorScope errors) {
        super(communicator, errors);
    }

    /** The communicator behind an argument, or {@code ERR_COMM}. */
    static Communicator communicatorOf(@Nullable Comm comm) {
        if (comm == null) {
            throw ErrorClass.COMM.error("the communicator is null");
        }
        return comm.communicator();
    }

    /** A handle of the same class and topology as this one. */
    abstract Comm sibling(@Nullable Communicator communicator, ErrorScope scope);

    /** The scope of a communicator made from this one: it inherits the handler, unless it is null. */
    final ErrorScope scopeFor(@Nullable Communicator derived) {
        return derived == null ? ErrorScope.WORLD : new ErrorScope(errors.handler());
    }

    /** The communicator, for a call that can fail in no other way. */
    final Communicator live(String call) {
        try {
            return communicator();
        } catch (RuntimeException e) {
            throw errors.raise(call, e);
        }
    }

    /** Returns this process's rank, from 0 to {@code getSize() - 1}. */
    public int getRank() {
        return live("Comm.getRank").rank();
    }

    /** Returns the number of ranks. */
    public int getSize() {
        return live("Comm.getSize").size();
    }

    /** Returns a new group of the ranks, in order. */
    public Group getGroup() {
        return new Group(live("Comm.getGroup").ranks());
    }

    /** Returns false: there are no intercommunicators. */
    public boolean isInter() {
        live("Comm.isInter");
        return false;
    }

    /** Returns {@code MPI.CART}, {@code MPI.GRAPH}, {@code MPI.DIST_GRAPH}, or {@code MPI.UNDEFINED} for none. */
    public int getTopology() {
        live("Comm.getTopology");
        return topology();
    }

    int topology() {
        return MPI.UNDEFINED;
    }

    /** Tells whether this has been freed, or came from a call that left this rank out. */
    public boolean isNull() {
        Standing standing = standing();
        return standing == Standing.LEFT_OUT || standing == Standing.FREED;
    }

    /**
     * Returns {@code MPI.IDENT} for one and the same communicator, {@code CONGRUENT} for the same ranks in the same
     * order, {@code SIMILAR} for another order, and otherwise {@code UNEQUAL}.
     */
    public static int compare(Comm comm1, Comm comm2) {
        try {
            Communicator first = communicatorOf(comm1);
            Communicator second = communicatorOf(comm2);
            int ranks = Group.compareRanks(first.ranks(), second.ranks());
            return ranks == MPI.IDENT && !first.equals(second) ? MPI.CONGRUENT : ranks;
        } catch (RuntimeException e) {
            throw ErrorScope.WORLD.raise("Comm.compare", e);
        }
    }

    /** Ends the whole job, with this exit status, or 1 if its low byte is zero. Never returns. */
    public void abort(int errorcode) {
        String where = live("Comm.abort").name();
        Job.current().abort(errorcode, "Comm.abort was called on " + where + " with the error code " + errorcode);
    }

    /**
     * Returns a communicator with the same ranks, topology, attributes, hints and error handler, whose messages and
     * collectives never meet those of this one. Collective.
     *
     * @throws MPIException {@code ERR_OTHER}, on every rank, if any holds {@code max_teams} communicators already.
     *     Every call that makes a communicator does so
     */
    public abstract Comm dup();

    /** As {@link #dup}, with these hints in place of this communicator's. */
    public abstract Comm dupWithInfo(Info info);

    /**
     * Starts a {@link #dup}. Collective. The result is usable once its {@link #getRequest} completes, or null if that
     * fails.
     */
    public abstract Comm iDup();

    /** The same as {@link #dup}. */
    @Override
    public abstract Comm clone();

    final Comm duplicate() {
        try {
            return duplicate("Comm.dup", hints());
        } catch (RuntimeException e) {
            throw errors.raise("Comm.dup", e);
        }
    }

    final Comm duplicateWith(Info info) {
        try {
            return duplicate("Comm.dupWithInfo", Info.entriesOf(info));
        } catch (RuntimeException e) {
            throw errors.raise("Comm.dupWithInfo", e);
        }
    }

    final Comm startDuplicate() {
        try {
            Comm copy = copy(null, hints());
            copy.become(Standing.PENDING, null);
            copy.request =
                    new Request(
                            communicator()
                                    .startDuplicate(
                                            "Comm.iDup",
                                            ready ->
                                                    copy.become(
                                                            ready == null ? Standing.LEFT_OUT : Standing.TEAM, ready)),
                            errors);
            return copy;
        } catch (RuntimeException e) {
            throw errors.raise("Comm.iDup", e);
        }
    }

    private Comm duplicate(String call, Map<String, String> newHints) {
        return copy(communicator().duplicateTeam(call), newHints);
    }

    private Comm copy(@Nullable Communicator communicator, Map<String, String> newHints) {
        Comm copy = sibling(communicator, new ErrorScope(errors.handler()));
        copy.attributes = attributes.copy();
        copy.addHints(newHints);
        return copy;
    }

    /** Returns the request of the {@link #iDup} that made this communicator, or null if none did. */
    public @Nullable Request getRequest() {
        return request;
    }

    /**
     * Releases the communicator without waiting for other ranks. Operations pending on it still finish. It does nothing
     * to one that left this rank out.
     *
     * @throws MPIException {@code ERR_COMM} if it is predefined or freed already
     */
    @Override
    public void free() {
        try {
            release();
        } catch (RuntimeException e) {
            throw errors.raise("Comm.free", e);
        }
    }

    /**
     * Frees the communicator, unless it is null or {@code Finalize} has done so. It fails without running a handler.
     */
    @Override
    public void close() {
        try {
            if (!isNull() && !Job.hasFinished()) {
                release();
            }
        } catch (RuntimeException e) {
            throw ErrorScope.describe("Comm.close", e);
        }
    }

    private void release() {
        Job.current();
        if (standing() == Standing.LEFT_OUT) {
            return;
        }
        synchronized (hints) {
            Communicator team = communicator();
            if (standing() != Standing.TEAM) {
                throw ErrorClass.COMM.error("%s is predefined, and cannot be freed", team.name());
            }
            team.release();
            become(Standing.FREED, null);
        }
        attributes.clear();
        errors.retire();
    }

    /** Returns the name, which is empty for a new communicator. */
    public String getName() {
        Communicator communicator = live("Comm.getName");
        String given = name;
        if (given != null) {
            return given;
        }
        return standing() == Standing.TEAM ? "" : communicator.name();
    }

    /** Names the communicator on this rank, for errors and hang reports. Null is {@code ERR_ARG}. */
    public void setName(String name) {
        try {
            Communicator communicator = communicator();
            String checked = Names.checked(name);
            communicator.setName(checked.isEmpty() ? "an unnamed communicator" : checked);
            this.name = checked;
        } catch (RuntimeException e) {
            throw errors.raise("Comm.setName", e);
        }
    }

    /** Returns a new info object with the hints that were given. None changes how the communicator works. */
    public Info getInfo() {
        live("Comm.getInfo");
        return Info.of(hints());
    }

    /** Adds or replaces hints. It does not wait for other ranks. A freed info object is {@code ERR_INFO}. */
    public void setInfo(Info info) {
        try {
            communicator();
            addHints(Info.entriesOf(info));
        } catch (RuntimeException e) {
            throw errors.raise("Comm.setInfo", e);
        }
    }

    private Map<String, String> hints() {
        synchronized (hints) {
            return new LinkedHashMap<>(hints);
        }
    }

    final void addHints(Map<String, String> entries) {
        synchronized (hints) {
            hints.putAll(entries);
        }
    }

    /** Returns the error handler. */
    public Errhandler getErrhandler() {
        live("Comm.getErrhandler");
        return errors.handler();
    }

    /** Sets the error handler on this rank. Communicators made from this one later inherit it. */
    public void setErrhandler(Errhandler errhandler) {
        try {
            communicator();
            errors.setHandler(errhandler);
        } catch (RuntimeException e) {
            throw errors.raise("Comm.setErrhandler", e);
        }
    }

    /** Runs the error handler for this code. Under {@code ERRORS_RETURN} it returns without throwing. */
    public void callErrhandler(int errorCode) {
        live("Comm.callErrhandler");
        errors.callHandler("Comm.callErrhandler", errorCode);
    }

    /** Returns a new key for attributes of communicators. */
    public static int createKeyval() {
        try {
            return Attributes.createKeyval(Attributes.Owner.COMM);
        } catch (RuntimeException e) {
            throw ErrorScope.WORLD.raise("Comm.createKeyval", e);
        }
    }

    /** Frees a key. Attributes set under it stay readable. A key that is not live is {@code ERR_KEYVAL}. */
    public static void freeKeyval(int keyval) {
        try {
            Attributes.freeKeyval(Attributes.Owner.COMM, keyval);
        } catch (RuntimeException e) {
            throw ErrorScope.WORLD.raise("Comm.freeKeyval", e);
        }
    }

    /** Keeps the object itself under a key from {@link #createKeyval}. Any other key is {@code ERR_KEYVAL}. */
    public void setAttr(int keyval, @Nullable Object value) {
        try {
            communicator();
            attributes.set(keyval, value);
        } catch (RuntimeException e) {
            throw errors.raise("Comm.setAttr", e);
        }
    }

    /**
     * Returns an attribute, or null if it is not set. Every communicator has {@code MPI.TAG_UB}, {@code HOST}, {@code
     * IO}, {@code APPNUM}, {@code LASTUSEDCODE} and {@code UNIVERSE_SIZE}, as {@code Integer}s, and {@code
     * WTIME_IS_GLOBAL}, as a {@code Boolean}. An unknown key is {@code ERR_KEYVAL}.
     */
    public @Nullable Object getAttr(int keyval) {
        try {
            communicator();
            return switch (keyval) {
                case MPI.TAG_UB -> Integer.MAX_VALUE;
                case MPI.HOST -> MPI.PROC_NULL;
                case MPI.IO -> MPI.ANY_SOURCE;
                case MPI.WTIME_IS_GLOBAL -> false;
                case MPI.APPNUM -> Job.current().bootstrap().programNumber();
                case MPI.LASTUSEDCODE -> MPI.ERR_LASTCODE;
                case MPI.UNIVERSE_SIZE -> Job.current().engine().size();
                default -> attributes.get(keyval);
            };
        } catch (RuntimeException e) {
            throw errors.raise("Comm.getAttr", e);
        }
    }

    /** Removes an attribute. A predefined or unknown key is {@code ERR_KEYVAL}. */
    public void deleteAttr(int keyval) {
        try {
            communicator();
            attributes.delete(keyval);
        } catch (RuntimeException e) {
            throw errors.raise("Comm.deleteAttr", e);
        }
    }

    /**
     * Writes the items' data, back to back, at {@code position}, and returns the position after them. Local.
     *
     * @throws MPIException {@code ERR_TRUNCATE}, with nothing written, if they do not fit
     */
    public int pack(@Nullable Object inbuf, int incount, Datatype type, byte[] outbuf, int position) {
        try {
            communicator();
            return LocalCalls.pack(inbuf, incount, type, outbuf, position);
        } catch (RuntimeException e) {
            throw errors.raise("Comm.pack", e);
        }
    }

    /** The reverse of {@link #pack}. Returns the position after the data that it read. */
    public int unpack(byte[] inbuf, int position, @Nullable Object outbuf, int outcount, Datatype type) {
        try {
            communicator();
            return LocalCalls.unpack(inbuf, position, outbuf, outcount, type);
        } catch (RuntimeException e) {
            throw errors.raise("Comm.unpack", e);
        }
    }

    /** Returns the bytes that {@link #pack} writes for these items. */
    public int packSize(int incount, Datatype type) {
        try {
            communicator();
            return LocalCalls.packSize(incount, type);
        } catch (RuntimeException e) {
            throw errors.raise("Comm.packSize", e);
        }
    }
}
