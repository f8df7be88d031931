package mpi;

import casement.error.ErrorClass;
import casement.job.Job;
import casement.link.Operation;
import casement.message.Context;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A send or a receive that can be started again and again. It is inactive until it is started, and again once it has
 * been completed. It stays usable after its datatype or its communicator has been freed.
 */
public final class Prequest extends Request {
    private final Context context;

    /** Takes the engine's lock itself. Null once the request is freed. */
    private @Nullable Supplier<Operation> starter;

    /** The caller has retained the context. */
    Prequest(Context context, Supplier<Operation> starter, ErrorScope errors) {
        super(null, errors);
        this.context = context;
        this.starter = starter;
    }

    @Override
    public boolean isNull() {
        return starter == null;
    }

    /**
     * Starts the operation, with what its buffer holds now. Local.
     *
     * @throws MPIException {@code ERR_REQUEST} if the request is active or freed, and what the nonblocking call raises
     */
    public void start() {
        start("Prequest.start");
    }

    /**
     * Starts the requests in order, as {@link #start} does. If one is null, active or freed, none is started.
     *
     * @throws MPIException {@code ERR_REQUEST} in that case
     */
    public static void startAll(Prequest[] requests) {
        ErrorScope scope = ErrorScope.WORLD;
        try {
            Job.current();
            for (Prequest request : RequestArray.checked(requests)) {
                scope = request.errors;
                request.requireInactive();
            }
        } catch (RuntimeException e) {
            throw scope.raise("Prequest.startAll", e);
        }
        for (Prequest request : requests) {
            request.start("Prequest.startAll");
        }
    }

    @Override
    void discard() {
        if (starter != null) {
            starter = null;
            Job.current().messenger().close(context);
        }
    }

    @Override
    void requireNotNull() {
        liveStarter();
    }

    private void start(String call) {
        try {
            Job.current();
            requireInactive();
            operation = liveStarter().get();
        } catch (RuntimeException e) {
            throw errors.raise(call, e);
        }
    }

    private void requireInactive() {
        requireNotNull();
        if (operation != null) {
            throw ErrorClass.REQUEST.error("the request is still active: complete it with a wait or a test first");
        }
    }

    private Supplier<Operation> liveStarter() {
        if (starter == null) {
            throw ErrorClass.REQUEST.error("the request has been freed");
        }
        return starter;
    }
}
