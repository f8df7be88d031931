package casement.profile;

import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import mpi.tools.Call;

/** What a call means to a profile or a trace, told by its name. The first pattern that matches decides. */
enum Role {
    INIT("MPI.Init.*", false),
    FINALIZE("MPI.Finalize", false),
    CONTROL("MPI.pControl", false),
    ALLOCATE_MEMORY("MPI.allocMem", false),
    FREE_MEMORY("MPI.freeMem", false),

    MAKE_WINDOW("new Win|Win.(allocate|allocateShared|create|createDynamic)", true),
    FREE_WINDOW("Win.(free|close)", true),
    NAME_WINDOW("Win.setName", false),
    ATTACH("Win.attach", false),
    DETACH("Win.detach", false),

    FENCE("Win.fence", true),
    LOCK("Win.lock", true),
    UNLOCK("Win.unlock", true),
    LOCK_ALL("Win.lockAll", true),
    UNLOCK_ALL("Win.unlockAll", true),
    CLOSE_EPOCH("Win.Epoch.close", true),
    START("Win.start", true),
    COMPLETE("Win.complete", true),
    POST("Win.post", false),
    END_EXPOSURE("Win.(waitFor|test)", true),
    FLUSH("Win.(flush.*|waitUntil)", true),
    SYNC("Win.sync", false),
    OPERATION(
            "Win.(r?(put|get|accumulate|getAccumulate)|putSignal|(fetchAnd|compareAndSwap).*"
                    + "|(put|get|add)(Long|Int|Double))",
            false),

    SEND("Comm.([sbr]?send|sendRecv.*)", true),
    START_SEND("Comm.i[sbr]?send", false),
    PREPARE_SEND("Comm.[sbr]?sendInit", false),
    START_PREPARED("Prequest.start.*", false),
    RECEIVE("Comm.recv|Message.mRecv", true),
    AWAIT("Request.(wait.*|test.*|getStatus)|Comm.i?probe|Message.i?mProbe", true),
    COLLECTIVE("(Intra)?Comm." + Role.COLLECTIVES, true),
    START_COLLECTIVE("(Intra)?Comm.i" + Role.COLLECTIVES, false),
    MAKE_TEAM(".*Comm.(dup.*|clone|split.*|sub)|Intracomm.create.*", true),
    OTHER(".*", false);

    private static final String COLLECTIVES =
            "(barrier|bcast|(neighbor)?(all)?(gather|toAll)[vw]?|scatterv?|(all)?reduce(Scatter.*)?|(ex)?scan)";

    private static final Map<String, Role> BY_NAME = new ConcurrentHashMap<>();

    private final String pattern;
    private final boolean waits;

    /** Case is ignored, since a prefix changes that of the next letter: {@code send}, {@code iSend}. */
    Role(String pattern, boolean waits) {
        this.pattern = pattern.toLowerCase(Locale.ROOT);
        this.waits = waits;
    }

    static Role of(Call call) {
        return BY_NAME.computeIfAbsent(call.name(), Role::find);
    }

    /** Tells whether the call's purpose is to wait for other ranks or for completion. Polling counts. */
    boolean waits() {
        return waits;
    }

    private static Role find(String name) {
        for (Role role : values()) {
            if (name.toLowerCase(Locale.ROOT).matches(role.pattern)) {
                return role;
            }
        }
        return OTHER;
    }
}
