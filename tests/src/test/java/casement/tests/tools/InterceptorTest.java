package casement.tests.tools;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import mpi.Datatype;
import mpi.Errhandler;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Op;
import mpi.UserFunction;
import mpi.Win;
import mpi.junit.MpiTest;
import mpi.tools.Call;
import mpi.tools.Interceptor;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What two stacked interceptors see of a running job. */
@MpiTest(
        settings = "interceptors=casement.tests.tools.InterceptorTest$Outer,casement.tests.tools.InterceptorTest$Inner")
class InterceptorTest {
    private static final List<String> LOG = new CopyOnWriteArrayList<>();
    private static final List<Call> ENDED = new CopyOnWriteArrayList<>();
    private static volatile Consumer<Call> innerAction = _ -> {};

    public static final class Outer implements Interceptor {
        @Override
        public void before(Call call) {
            LOG.add("outer before " + call.name());
        }

        @Override
        public void after(Call call) {
            LOG.add("outer after " + call.name());
            ENDED.add(call);
        }
    }

    public static final class Inner implements Interceptor {
        @Override
        public void before(Call call) {
            LOG.add("inner before " + call.name());
            innerAction.accept(call);
        }

        @Override
        public void after(Call call) {
            LOG.add("inner after " + call.name());
            innerAction.accept(call);
        }
    }

    @BeforeEach
    void forget() {
        LOG.clear();
        ENDED.clear();
    }

    @AfterEach
    void calmDown() {
        innerAction = _ -> {};
    }

    @Test
    void interceptorsNest() {
        MPI.COMM_WORLD.barrier();

        assertThat(LOG)
                .containsExactly(
                        "outer before Comm.barrier",
                        "inner before Comm.barrier",
                        "inner after Comm.barrier",
                        "outer after Comm.barrier");
    }

    @Test
    void aCallShowsItsArgumentsResultAndTime() {
        try (Win win = Win.allocate(16, 8, MPI.INFO_NULL, MPI.COMM_SELF);
                Win.Epoch _ = win.lockAll(0)) {
            win.putLong(0, 1, 40);
            long before = System.nanoTime();
            win.fetchAndAdd(0, 1, 2);
            long after = System.nanoTime();

            Call call = ENDED.getLast();
            assertThat(call.receiver()).isSameAs(win);
            assertThat(call.arguments()).containsExactly(0, 1L, 2L);
            assertThat(call.argument("delta")).isEqualTo(2L);
            assertThat(call.result()).isEqualTo(40L);
            assertThat(call.startNanos()).isBetween(before, after);
            assertThat(call.durationNanos()).isBetween(0L, after - call.startNanos());
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> call.argument("count"))
                    .withMessageContaining("[rank, disp, delta]");
            assertThatIllegalStateException().isThrownBy(call::caller);
        }
    }

    @Test
    void theLibrarysOwnCallsAreNotShown() {
        try (Win win = new Win(MPI.INFO_NULL, MPI.COMM_WORLD)) {
            win.lockAll(0).close(); // by unlockAll
            MPI.COMM_WORLD.clone().close(); // by dup
        }

        assertThat(ENDED)
                .extracting(Call::name)
                .containsExactly(
                        "new Win", "Win.lockAll", "Win.Epoch.close", "Intracomm.clone", "Comm.close", "Win.close");
    }

    @Test
    void aToolsCallsAreNotShownOnAnyOfItsThreads() {
        List<Integer> sizes = new CopyOnWriteArrayList<>();
        innerAction =
                _ -> {
                    sizes.add(MPI.COMM_WORLD.getSize());
                    sizes.add(
                            CompletableFuture.supplyAsync(MPI.COMM_WORLD::getSize, task -> new Thread(task).start())
                                    .join());
                };
        MPI.COMM_WORLD.barrier();

        assertThat(sizes).containsExactly(2, 2, 2, 2);
        assertThat(ENDED).extracting(Call::name).containsExactly("Comm.barrier");
    }

    @Test
    void callsOfHandlersAndOperatorsAreTheProgramsOwn() {
        UserFunction sum =
                new UserFunction() {
                    @Override
                    public void call(Object in, Object inOut, int count, Datatype type) {
                        ((int[]) inOut)[0] += type.getSize() * ((int[]) in)[0];
                    }
                };
        try (Intracomm comm = MPI.COMM_WORLD.dup();
                Op op = new Op(sum, true)) {
            comm.setErrhandler(Errhandler.of(_ -> MPI.wtime()));
            forget();
            Intracomm.reduceLocal(new int[1], new int[1], 1, MPI.INT, op);
            Throwable failure = catchThrowable(() -> comm.send(new int[1], 1, MPI.INT, 99, 0));

            assertThat(ENDED)
                    .extracting(Call::name)
                    .containsExactly("Datatype.getSize", "Comm.reduceLocal", "MPI.wtime", "Comm.send");
            assertThat(ENDED.getLast().failure()).isInstanceOf(MPIException.class).isSameAs(failure);
        }
    }

    @Test
    void aToolThatFailsChangesNothing() {
        int[] sum = {1};
        ByteArrayOutputStream printed = new ByteArrayOutputStream();
        PrintStream err = System.err;
        MPI.COMM_WORLD.setErrhandler(MPI.ERRORS_ARE_FATAL);
        forget();
        innerAction = _ -> MPI.COMM_WORLD.send(sum, 1, MPI.INT, 99, 0);
        System.setErr(new PrintStream(printed, true, StandardCharsets.UTF_8));
        try {
            MPI.COMM_WORLD.allReduce(sum, 1, MPI.INT, MPI.SUM);
        } finally {
            System.setErr(err);
        }

        assertThat(sum).containsExactly(2);
        assertThat(LOG).hasSize(4);
        assertThat(ENDED.getLast().failure()).isNull();
        assertThat(printed.toString(StandardCharsets.UTF_8))
                .containsOnlyOnce("InterceptorTest$Inner failed")
                .contains("before Comm.allReduce", "ERR_RANK");
    }
}
