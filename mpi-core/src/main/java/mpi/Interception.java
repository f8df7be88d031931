package mpi;

import casement.intercept.Tools;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Says which classes' calls tools see. The other public classes hold plain values, and call none of these. */
final class Interception {
    private @Nullable RuntimeException failure;

    /** Installs the tools, if there are any. It runs in a class's initialiser, so a failure waits for {@code Init}. */
    Interception() {
        try {
            Tools tools = new Tools();
            if (tools.exist()) {
                tools.install(
                        List.of(
                                MPI.class,
                                Win.class,
                                Win.Epoch.class,
                                Comm.class,
                                Intracomm.class,
                                CartComm.class,
                                GraphComm.class,
                                Request.class,
                                Prequest.class,
                                Message.class,
                                Status.class,
                                Datatype.class,
                                Struct.class,
                                Group.class,
                                Info.class,
                                Op.class,
                                Errhandler.class));
            }
        } catch (RuntimeException e) {
            failure = e;
        }
    }

    void requireInstalled() {
        if (failure != null) {
            throw failure;
        }
    }
}
