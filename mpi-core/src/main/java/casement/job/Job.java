package casement.job;

import casement.comm.Communicators;
import casement.diagnosis.Ledger;
import casement.diagnosis.StandstillDetector;
import casement.diagnosis.Witness;
import casement.error.ErrorClass;
import casement.error.MpiError;
import casement.link.Engine;
import casement.message.Messenger;
import casement.op.VectorTrainer;
import casement.os.HomeCore;
import casement.pmi.Bootstrap;
import casement.window.Windows;
import java.util.Arrays;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Everything that exists between {@code Init} and {@code Finalize}. A process runs one job, once. */
public final class Job {
    private static final int THREAD_MULTIPLE = 3;

    private static volatile @Nullable Job running;
    private static volatile boolean started;
    private static volatile boolean finished;

    private final Thread mainThread = Thread.currentThread();
    private final int threadLevel;
    private final Bootstrap bootstrap;
    private final Engine engine;
    private final Messenger messenger;
    private final Communicators communicators;
    private volatile @Nullable Windows windows;

    private Job(int threadLevel) {
        this.threadLevel = threadLevel;
        bootstrap = Bootstrap.connect();
        bootstrap.endJobOnFailure();
        boolean crowded = bootstrap.oversubscribed();
        if (crowded) {
            VectorTrainer.spareTheCores();
        }
        engine = new Engine(bootstrap.rank(), bootstrap.size(), crowded, new EndJob());
        if (!crowded) {
            int index =
                    bootstrap.simulated()
                            ? bootstrap.rank()
                            : Arrays.binarySearch(bootstrap.localRanks(), bootstrap.rank());
            engine.setHomeCore(new HomeCore(index, bootstrap.ranksOnMachine()));
        }
        Transports.open(bootstrap, engine);
        messenger = new Messenger(engine, threadLevel == THREAD_MULTIPLE);
        communicators = new Communicators(engine, bootstrap, messenger);
        Witness witness = new Witness(engine, new Facts());
        new StandstillDetector(engine, bootstrap, witness, threadLevel == THREAD_MULTIPLE).install();
        engine.start();
        bootstrap.describeWith(witness);
    }

    /** Joins the job. Collective over all its ranks. */
    public static synchronized void start(int threadLevel) {
        if (started) {
            throw ErrorClass.LIFE_CYCLE.error("MPI has already been initialised, which a process can do only once");
        }
        running = new Job(threadLevel);
        started = true;
    }

    /** Leaves the job, once {@link Communicators#finish} has returned. Collective over all its ranks. */
    public static synchronized void finish() {
        current().stop();
        running = null;
        finished = true;
    }

    /** The running job. Before {@code Init} and after {@code Finalize} this throws. */
    public static Job current() {
        Job job = running;
        if (job == null) {
            throw notRunning();
        }
        return job;
    }

    public static boolean isRunning() {
        return running != null;
    }

    public static boolean hasStarted() {
        return started;
    }

    public static boolean hasFinished() {
        return finished;
    }

    public Thread mainThread() {
        return mainThread;
    }

    /** One of MPI's {@code THREAD_} levels. */
    public int threadLevel() {
        return threadLevel;
    }

    public Bootstrap bootstrap() {
        return bootstrap;
    }

    public Engine engine() {
        return engine;
    }

    public Messenger messenger() {
        return messenger;
    }

    public Communicators communicators() {
        return communicators;
    }

    /** Made on first use, which spares programs without windows the classes. */
    public Windows windows() {
        Windows known = windows;
        return known != null ? known : openWindows();
    }

    /** Ends every rank, with this message printed once. Never returns. */
    public void abort(int status, String message) {
        bootstrap.abort(status, message);
    }

    private synchronized Windows openWindows() {
        Windows known = windows;
        if (known == null) {
            known = new Windows(engine, bootstrap.localRanks(), threadLevel == THREAD_MULTIPLE);
            windows = known;
        }
        return known;
    }

    private void stop() {
        communicators.close();
        engine.lock();
        try {
            messenger.shutdown();
        } finally {
            engine.unlock();
        }
        engine.shutDown(bootstrap);
        Windows used = windows;
        if (used != null) {
            used.close();
        }
        bootstrap.close();
    }

    private static MpiError notRunning() {
        return ErrorClass.LIFE_CYCLE.error(finished ? "called after MPI.Finalize" : "called before MPI.Init");
    }

    /** A class rather than a lambda, which would add to every rank's start-up time. */
    private final class EndJob implements Consumer<MpiError> {
        @Override
        public void accept(MpiError failure) {
            abort(failure.errorClass().code(), failure.describeWithCause());
        }
    }

    private final class Facts implements Ledger.Source {
        @Override
        public void writeTo(Ledger ledger) {
            communicators.writeTo(ledger);
            Windows used = windows;
            if (used != null) {
                used.writeTo(ledger);
            }
        }
    }
}
