package mpi;

import casement.error.ErrorClass;
import casement.error.MpiError;
import casement.job.Job;
import casement.link.Engine;
import casement.link.Operation;
import casement.message.AnyOperation;
import java.util.ArrayList;
import java.util.List;
import org.agrona.collections.IntArrayList;
import org.jspecify.annotations.Nullable;

/** One wait or test call over an array of requests, with its error handling. Each takes time linear in the array. */
final class RequestArray {
    private static final int MAX_FAILURES_NAMED = 8;

    private final String call;
    private final Request[] requests;
    private final Engine engine;

    RequestArray(String call, Request[] requests) {
        this.call = call;
        try {
            this.engine = Job.current().engine();
            this.requests = checked(requests);
        } catch (RuntimeException e) {
            throw ErrorScope.WORLD.raise(call, e);
        }
    }

    /** Refuses a null array or entry. */
    static <T extends Request> T[] checked(T @Nullable [] requests) {
        if (requests == null) {
            throw ErrorClass.REQUEST.error("the array of requests is null");
        }
        for (int i = 0; i < requests.length; i++) {
            if (requests[i] == null) {
                throw ErrorClass.REQUEST.error("request %d of the array is null: use MPI.REQUEST_NULL for gaps", i);
            }
        }
        return requests;
    }

    /** Returns null if some are not over and it must not wait; otherwise the statuses, if they are wanted. */
    Status @Nullable [] completeAll(boolean wait, boolean wantStatuses) {
        if (!allOver(wait)) {
            engine.giveWay();
            return null;
        }
        Status[] statuses = new Status[wantStatuses ? requests.length : 0];
        Failures failures = new Failures();
        for (int i = 0; i < requests.length; i++) {
            Operation finished = failures.complete(i);
            if (wantStatuses) {
                statuses[i] = Status.of(finished);
            }
        }
        failures.raiseIfAny();
        return statuses;
    }

    /** Returns an empty status if none is active, and null if none is over and it must not wait. */
    @Nullable Status completeAny(boolean wait) {
        IntArrayList over = findOver(wait, 1);
        if (over == null) {
            return Status.empty();
        }
        if (over.isEmpty()) {
            return null;
        }
        Request request = requests[over.getInt(0)];
        try {
            return Status.of(request.complete()).withIndex(over.getInt(0));
        } catch (RuntimeException e) {
            throw request.errors.raise(call, e);
        }
    }

    /** Returns null if none is active. */
    Status @Nullable [] completeSome(boolean wait) {
        IntArrayList over = findOver(wait, requests.length);
        if (over == null) {
            return null;
        }
        Status[] statuses = new Status[over.size()];
        Failures failures = new Failures();
        for (int i = 0; i < statuses.length; i++) {
            statuses[i] = Status.of(failures.complete(over.getInt(i))).withIndex(over.getInt(i));
        }
        failures.raiseIfAny();
        return statuses;
    }

    private boolean allOver(boolean wait) {
        engine.lock();
        try {
            if (!wait) {
                engine.progress();
            }
            for (Request request : requests) {
                Operation operation = request.operation;
                if (operation != null && !operation.isOver()) {
                    if (!wait) {
                        return false;
                    }
                    engine.await(operation);
                }
            }
            return true;
        } finally {
            engine.unlock();
        }
    }

    /** The indices of up to {@code limit} requests that are over, or null if none is active. */
    private @Nullable IntArrayList findOver(boolean wait, int limit) {
        IntArrayList over = new IntArrayList();
        engine.lock();
        try {
            engine.progress();
            if (!scan(over, limit)) {
                return null;
            }
            if (wait && over.isEmpty()) {
                AnyOperation.await(engine, activeOperations());
                scan(over, limit);
            }
        } finally {
            engine.unlock();
        }
        if (over.isEmpty()) {
            engine.giveWay();
        }
        return over;
    }

    /** Collects indices, and says whether any request is active. */
    private boolean scan(IntArrayList over, int limit) {
        boolean anyActive = false;
        for (int i = 0; i < requests.length && over.size() < limit; i++) {
            Operation operation = requests[i].operation;
            if (operation != null) {
                anyActive = true;
                if (operation.isOver()) {
                    over.addInt(i);
                }
            }
        }
        return anyActive;
    }

    private List<Operation> activeOperations() {
        List<Operation> active = new ArrayList<>(requests.length);
        for (Request request : requests) {
            if (request.operation != null) {
                active.add(request.operation);
            }
        }
        return active;
    }

    /** Lets a call complete all its requests before it reports those that failed, to the handler of the first. */
    private final class Failures {
        private @Nullable ErrorScope scope;
        private String text = "";
        private int count;

        @Nullable Operation complete(int index) {
            try {
                return requests[index].complete();
            } catch (RuntimeException e) {
                MpiError error = MpiError.from(e);
                if (scope == null) {
                    scope = requests[index].errors;
                }
                if (++count <= MAX_FAILURES_NAMED) {
                    text += "; request " + index + ": ERR_" + error.errorClass() + ": " + error.getMessage();
                }
                return null;
            }
        }

        void raiseIfAny() {
            if (scope != null) {
                throw scope.raise(
                        call, ErrorClass.IN_STATUS.error("%d of %d requests failed%s", count, requests.length, text));
            }
        }
    }
}
