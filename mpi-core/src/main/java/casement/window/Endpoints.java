package casement.window;

import casement.error.ErrorClass;
import casement.exposure.ControlBlock;
import casement.exposure.MappedRegions;
import casement.exposure.Mapping;
import casement.exposure.Region;
import casement.group.RankSet;
import casement.link.Engine;
import casement.link.Transport;
import casement.link.Waiting;
import casement.osc.Endpoint;
import casement.osc.WindowContext;
import casement.protocol.ProtocolEndpoint;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Builds the library's two kinds of endpoint for the modules of one window. */
final class Endpoints implements WindowContext {
    private final Windows windows;
    private final Home home;
    private final RankSet ranks;
    private final WindowName name;
    private final List<ProtocolEndpoint> connected = new ArrayList<>(0);
    private @Nullable Peers peers;

    Endpoints(Windows windows, Home home, RankSet ranks, WindowName name) {
        this.windows = windows;
        this.home = home;
        this.ranks = ranks;
        this.name = name;
    }

    /** Modules exist before the ranks have exchanged these, but connect only afterwards. */
    void setPeers(Peers peers) {
        this.peers = peers;
    }

    @Override
    public int rank() {
        return home.rank();
    }

    @Override
    public int size() {
        return ranks.size();
    }

    @Override
    public int worldRank(int rank) {
        return ranks.worldRank(rank);
    }

    @Override
    public Endpoint protocolEndpoint(int rank, String transport) {
        return connect(rank, transport, false);
    }

    @Override
    public Endpoint mappedEndpoint(int rank, String transport) {
        Peers known = Objects.requireNonNull(peers);
        boolean own = rank == home.rank();
        boolean shares = known.sharesMemoryWith(rank);
        ControlBlock control = own ? home.exposure().control() : known.control(rank);
        Region whole = home.exposure().whole();
        Mapping mapping = Mapping.NONE;
        if (whole != null) {
            MemorySegment memory = own ? whole.mapped() : known.memory(rank);
            mapping = memory == null ? Mapping.NONE : new Mapping(memory, control);
        } else if (shares) {
            MappedRegions regions = new MappedRegions(rank, control, windows.localIndex());
            mapping = new Mapping(known.heap(rank), regions, control);
        }
        return new MappedEndpoint(this, rank, transport, control, mapping);
    }

    Windows windows() {
        return windows;
    }

    WindowName name() {
        return name;
    }

    /** How all ranks refer to the lock of one rank's part. */
    Waiting.Lock lockAt(int rank) {
        return new Waiting.Lock(worldRank(rank), Objects.requireNonNull(peers).windowId(rank));
    }

    /** How all ranks refer to the window's collective calls. */
    String series() {
        Waiting.Lock first = lockAt(0);
        return "window-" + first.worldRank() + "-" + first.windowId();
    }

    /** The endpoint by which a mapped one reaches memory that it cannot map. */
    Endpoint relay(int rank, String transport) {
        return connect(rank, transport, Objects.requireNonNull(peers).sharesMemoryWith(rank));
    }

    /** Needs the engine's lock. */
    void disconnectAll() {
        for (ProtocolEndpoint endpoint : connected) {
            windows.protocol().disconnect(endpoint);
        }
    }

    private Endpoint connect(int rank, String transportName, boolean sharesHeap) {
        Engine engine = windows.engine();
        Transport transport = engine.transport(transportName);
        if (transport == null || !transport.reaches(worldRank(rank))) {
            throw ErrorClass.WIN.error("transport %s does not reach rank %d", transportName, rank);
        }
        int windowId = Objects.requireNonNull(peers).windowId(rank);
        boolean mayRefuse = peers.mayRefuse(rank);
        engine.lock();
        try {
            ProtocolEndpoint endpoint =
                    windows.protocol()
                            .connect(engine.channel(transport, worldRank(rank)), windowId, sharesHeap, mayRefuse, name);
            connected.add(endpoint);
            return endpoint;
        } finally {
            engine.unlock();
        }
    }
}
