package casement.diagnosis;

import casement.diagnosis.RankState.ThreadState;
import casement.link.Activity.Blocked;
import casement.link.Engine;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.Supplier;

/** Describes this rank, as the text of a {@link RankState}. */
public final class Witness implements Supplier<String> {

    /** The lock's holder may be stopped in a debugger, or be the very thing that hangs. */
    private static final long LOCK_PATIENCE_MILLIS = 500;

    private final Engine engine;
    private final Ledger.Source source;

    public Witness(Engine engine, Ledger.Source source) {
        this.engine = engine;
        this.source = source;
    }

    /** For a caller without the engine's lock. If that cannot be had, the answer has only the threads' positions. */
    @Override
    public String get() {
        if (!engine.tryLock(Duration.ofMillis(LOCK_PATIENCE_MILLIS))) {
            return new RankState(threads(List.of()), new Ledger(), false).format();
        }
        try {
            return describe();
        } finally {
            engine.unlock();
        }
    }

    /** Needs the engine's lock. */
    String describe() {
        Ledger ledger = new Ledger();
        source.writeTo(ledger);
        return new RankState(threads(engine.activity().blocked()), ledger, engine.departures().isLeaving()).format();
    }

    private static List<ThreadState> threads(Collection<Blocked> blocked) {
        List<ThreadState> states = new ArrayList<>();
        for (Blocked waiter : blocked) {
            Thread thread = waiter.thread();
            Position position = Position.of(thread.getStackTrace());
            states.add(new ThreadState(thread.getName(), position, waiter.cause().describe()));
        }
        for (Thread thread : ApplicationThreads.besides(blocked)) {
            Position position = Position.of(thread.getStackTrace());
            if (!thread.isDaemon() || !position.call().isEmpty()) {
                states.add(new ThreadState(thread.getName(), position, null));
            }
        }
        return states;
    }
}
