package casement.window;

import casement.error.MpiError;
import casement.exposure.ControlBlock;
import casement.exposure.LockWord;
import casement.exposure.Mapping;
import casement.exposure.NodeAlerts;
import casement.exposure.Opcode;
import casement.link.Engine;
import casement.link.Wait;
import casement.link.Waiting;
import casement.osc.Access;
import casement.osc.Completion;
import casement.osc.Endpoint;
import org.jspecify.annotations.Nullable;

/**
 * The endpoint for a rank whose control block this process maps. It locks and signals by itself. Operations on memory
 * that cannot be mapped are relayed to the owner by the protocol, under the lock that this endpoint holds.
 */
final class MappedEndpoint extends LockWord implements Endpoint {
    private final Endpoints window;
    private final int rank;
    private final int worldRank;
    private final String transport;
    private final Engine engine;
    private final NodeAlerts alerts;
    private final ControlBlock control;
    private final Mapping mapping;
    private volatile @Nullable Endpoint relay;

    MappedEndpoint(Endpoints window, int rank, String transport, ControlBlock control, Mapping mapping) {
        super(control);
        this.window = window;
        this.rank = rank;
        this.worldRank = window.worldRank(rank);
        this.transport = transport;
        this.engine = window.windows().engine();
        this.alerts = window.windows().alerts();
        this.control = control;
        this.mapping = mapping;
    }

    @Override
    public Mapping mapping() {
        return mapping;
    }

    @Override
    public void submit(
            Opcode opcode,
            long position,
            int bytes,
            long operand,
            long expected,
            @Nullable Object result,
            @Nullable Completion completion) {
        relay().submit(opcode, position, bytes, operand, expected, result, completion);
    }

    @Override
    public void submit(Access access, @Nullable Completion completion) {
        relay().submit(access, completion);
    }

    @Override
    public boolean lock(boolean exclusive) {
        int claim = request(exclusive);
        if (claim != LockWord.GRANTED) {
            Waits.await(engine, new Turn(exclusive, claim));
        }
        return true;
    }

    @Override
    public void awaitLock() {}

    @Override
    public void startUnlock() {
        startFlush();
    }

    @Override
    public @Nullable MpiError unlock(boolean exclusive) {
        MpiError failure = flush();
        if (release(exclusive)) {
            alerts.alertAll();
        }
        return failure;
    }

    @Override
    public void startFlush() {
        Endpoint used = relay;
        if (used != null) {
            used.startFlush();
        }
    }

    @Override
    public @Nullable MpiError flush() {
        Endpoint used = relay;
        return used == null ? null : used.flush();
    }

    @Override
    public @Nullable MpiError flushLocal() {
        Endpoint used = relay;
        return used == null ? null : used.flushLocal();
    }

    @Override
    public @Nullable MpiError flushAfterSignal() {
        Endpoint used = relay;
        return used == null ? null : used.flushAfterSignal();
    }

    @Override
    public void signal(int slot, long value) {
        Endpoint used = relay;
        if (used != null) {
            // Only a frame can be sure to arrive behind the frames that are on their way.
            used.signal(slot, value);
        } else {
            control.signal(slot, value);
            alerts.alert(worldRank);
        }
    }

    private Endpoint relay() {
        Endpoint used = relay;
        return used != null ? used : connectRelay();
    }

    private synchronized Endpoint connectRelay() {
        Endpoint used = relay;
        if (used == null) {
            used = window.relay(rank, transport);
            relay = used;
        }
        return used;
    }

    private final class Turn implements Wait {
        private final boolean exclusive;
        private final int claim;
        private boolean overtook;

        Turn(boolean exclusive, int claim) {
            this.exclusive = exclusive;
            this.claim = claim;
        }

        @Override
        public boolean isOver() {
            return overtook || poll(exclusive, claim);
        }

        @Override
        public void stalled() {
            overtook = overtook || (!exclusive && overtake(claim));
        }

        @Override
        public Waiting describe() {
            return Waiting.forLock(window.name().get(), window.lockAt(rank));
        }
    }
}
