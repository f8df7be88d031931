package casement.tests.conformance;

import java.util.EnumSet;
import java.util.Set;
import mpi.Datatype;
import mpi.MPI;
import mpi.Op;
import mpi.Win;

/** The ten calls that move data, so that a rule that holds for all of them is tested once. */
enum Call {
    PUT,
    GET,
    ACCUMULATE,
    GET_ACCUMULATE,
    FETCH_AND_OP,
    COMPARE_AND_SWAP,
    R_PUT,
    R_GET,
    R_ACCUMULATE,
    R_GET_ACCUMULATE;

    static final Set<Call> COUNTED = EnumSet.complementOf(EnumSet.of(FETCH_AND_OP, COMPARE_AND_SWAP));
    static final Set<Call> WITH_OPERATOR =
            EnumSet.of(ACCUMULATE, GET_ACCUMULATE, FETCH_AND_OP, R_ACCUMULATE, R_GET_ACCUMULATE);

    /** Valid arguments for one {@code long}, of which a test spoils one. */
    static final class Arguments {
        Object origin = new long[] {1, 1};
        Object result = new long[2];
        long count = 1;
        Datatype type = MPI.LONG;
        long targetCount = 1;
        Datatype targetType = MPI.LONG;
        Op op = MPI.SUM;
        int target;
        long disp;

        Arguments(int target, long disp) {
            this.target = target;
            this.disp = disp;
        }
    }

    void issue(Win win, int target, long disp) {
        issue(win, new Arguments(target, disp));
    }

    /** Makes the call and, if it returns a request, waits for that. */
    void issue(Win win, Arguments a) {
        switch (this) {
            case PUT -> win.put(a.origin, a.count, a.type, a.target, a.disp, a.targetCount, a.targetType);
            case GET -> win.get(a.result, a.count, a.type, a.target, a.disp, a.targetCount, a.targetType);
            case ACCUMULATE ->
                    win.accumulate(a.origin, a.count, a.type, a.target, a.disp, a.targetCount, a.targetType, a.op);
            case GET_ACCUMULATE ->
                    win.getAccumulate(
                            a.origin,
                            a.count,
                            a.type,
                            a.result,
                            a.count,
                            a.type,
                            a.target,
                            a.disp,
                            a.targetCount,
                            a.targetType,
                            a.op);
            case FETCH_AND_OP -> win.fetchAndOp(a.origin, a.result, a.targetType, a.target, a.disp, a.op);
            case COMPARE_AND_SWAP ->
                    win.compareAndSwap(a.origin, new long[2], a.result, a.targetType, a.target, a.disp);
            case R_PUT -> win.rPut(a.origin, a.count, a.type, a.target, a.disp, a.targetCount, a.targetType).waitFor();
            case R_GET -> win.rGet(a.result, a.count, a.type, a.target, a.disp, a.targetCount, a.targetType).waitFor();
            case R_ACCUMULATE ->
                    win.rAccumulate(a.origin, a.count, a.type, a.target, a.disp, a.targetCount, a.targetType, a.op)
                            .waitFor();
            case R_GET_ACCUMULATE ->
                    win.rGetAccumulate(
                                    a.origin,
                                    a.count,
                                    a.type,
                                    a.result,
                                    a.count,
                                    a.type,
                                    a.target,
                                    a.disp,
                                    a.targetCount,
                                    a.targetType,
                                    a.op)
                            .waitFor();
        }
    }
}
