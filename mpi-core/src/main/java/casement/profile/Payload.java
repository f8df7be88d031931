package casement.profile;

import static java.util.Objects.requireNonNull;

import java.util.List;
import mpi.CartComm;
import mpi.Comm;
import mpi.Datatype;
import mpi.GraphComm;
import mpi.MPI;
import mpi.Status;
import mpi.tools.Call;
import org.jspecify.annotations.Nullable;

/** Works out from its arguments how many bytes a call has moved. The call must have succeeded. */
final class Payload {
    private Payload() {}

    static long of(Call call, Role role) {
        return switch (role) {
            case OPERATION -> Parameters.of(call).type() == Parameters.ABSENT ? oneValue(call) : items(call);
            case SEND, START_SEND, PREPARE_SEND -> items(call);
            case RECEIVE -> ((Status) requireNonNull(call.result())).getElementsX(MPI.BYTE).getCount();
            case COLLECTIVE, START_COLLECTIVE -> Parameters.of(call).type() == Parameters.ABSENT ? 0 : collective(call);
            default -> 0;
        };
    }

    private static long oneValue(Call call) {
        return call.name().endsWith("Int") ? Integer.BYTES : Long.BYTES;
    }

    private static long items(Call call) {
        Parameters at = Parameters.of(call);
        long count =
                at.count() == Parameters.ABSENT
                        ? 1
                        : ((Number) requireNonNull(call.arguments().get(at.count()))).longValue();
        return count * size(call.arguments().get(at.type()));
    }

    /** This rank's own share: what it contributes, or what a broadcast or scatter gives it. */
    private static long collective(Call call) {
        Comm comm = (Comm) requireNonNull(call.receiver());
        Parameters at = Parameters.of(call);
        List<@Nullable Object> arguments = call.arguments();
        boolean blockForEach = call.name().contains("ToAll") || call.name().contains("educeScatter");
        int blocks = !blockForEach ? 1 : call.name().contains("eighbor") ? neighbours(comm) : comm.getSize();
        if (!(arguments.get(at.count()) instanceof int[] counts)) {
            return arguments.get(at.count()) == null ? 0 : blocks * items(call);
        }
        Object types = arguments.get(at.type());
        if (!blockForEach) {
            return comm.getRank() < counts.length ? counts[comm.getRank()] * size(types) : 0;
        }
        long bytes = 0;
        for (int i = 0; i < blocks; i++) {
            bytes += counts[i] * size(types instanceof Datatype[] each ? each[i] : types);
        }
        return bytes;
    }

    private static int neighbours(Comm comm) {
        if (comm instanceof CartComm grid) {
            return 2 * grid.getTopo().getDimCount();
        }
        GraphComm graph = (GraphComm) comm;
        return graph.getTopology() == MPI.GRAPH
                ? graph.getNeighbors(graph.getRank()).length
                : graph.getDistGraphNeighbors().getOutDegree();
    }

    /** A datatype that the call had no use for may be null. */
    private static long size(@Nullable Object type) {
        return type instanceof Datatype datatype && !datatype.isNull() ? datatype.byteSize() : 0;
    }
}
