package casement.tcp;

import casement.osc.Endpoint;
import casement.osc.Network;
import casement.osc.Offer;
import casement.osc.OscComponent;
import casement.osc.OscModule;
import casement.osc.WindowContext;

/** Serves any other rank by the RMA protocol, over a TCP connection. */
public final class TcpComponent implements OscComponent {
    private static final String NAME = "tcp";
    private static final int PRIORITY = 10;

    private record Module(WindowContext window) implements OscModule {
        @Override
        public Endpoint connect(int rank) {
            return window.protocolEndpoint(rank, NAME);
        }
    }

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public Offer query(Network network, int worldRank) {
        if (worldRank == network.ownRank()) {
            return Offer.declined("it is this rank");
        }
        return network.reaches(NAME, worldRank)
                ? new Offer(PRIORITY, "TCP reaches the rank")
                : Offer.declined("the job has no TCP link to the rank");
    }

    @Override
    public OscModule create(WindowContext window) {
        return new Module(window);
    }
}
