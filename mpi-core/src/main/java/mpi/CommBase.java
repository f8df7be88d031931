package mpi;

import casement.collective.Turn;
import casement.comm.Communicator;
import casement.error.ErrorClass;
import casement.job.Job;
import org.jspecify.annotations.Nullable;

/** The handle behind a {@link Comm}: which communicator it stands for, if any, and where its errors go. */
abstract class CommBase {
    /** What a handle stands for. */
    enum Standing {
        WORLD,
        SELF,
        TEAM,
        /** The result of an {@code iDup} whose request is incomplete. */
        PENDING,
        /** The result of a call that left this rank out. */
        LEFT_OUT,
        FREED
    }

    final ErrorScope errors;
    private volatile @Nullable Communicator communicator;
    private volatile Standing standing;

    CommBase(@Nullable Communicator communicator, ErrorScope errors) {
        this.communicator = communicator;
        this.errors = errors;
        this.standing = communicator == null ? Standing.LEFT_OUT : Standing.TEAM;
    }

    final Standing standing() {
        return standing;
    }

    final void become(Standing newStanding, @Nullable Communicator newCommunicator) {
        communicator = newCommunicator;
        standing = newStanding;
    }

    /** The live communicator. Throws outside the job's life, and {@code ERR_COMM} for a null handle. */
    final Communicator communicator() {
        Job job = Job.current();
        Communicator live = communicator;
        return live != null ? live : resolve(job);
    }

    /** Begins a collective call. */
    final Turn turn(String call) {
        return communicator().collectives().turn(call);
    }

    /** The predefined handles exist before the job does. */
    private Communicator resolve(Job job) {
        Communicator predefined =
                switch (standing) {
                    case WORLD -> job.communicators().world();
                    case SELF -> job.communicators().self();
                    case PENDING ->
                            throw ErrorClass.COMM.error(
                                    "the communicator is not ready: complete its getRequest() first");
                    case LEFT_OUT ->
                            throw ErrorClass.COMM.error(
                                    "the communicator is null: the call that made it left this rank out");
                    case TEAM, FREED -> throw ErrorClass.COMM.error("the communicator has been freed");
                };
        communicator = predefined;
        return predefined;
    }
}
