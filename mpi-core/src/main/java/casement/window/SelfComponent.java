package casement.window;

import casement.osc.Endpoint;
import casement.osc.Network;
import casement.osc.Offer;
import casement.osc.OscComponent;
import casement.osc.OscModule;
import casement.osc.WindowContext;

/** Serves a rank's own part of a window. No setting excludes it, so every job can make windows on {@code COMM_SELF}. */
final class SelfComponent implements OscComponent {
    private static final String NAME = "self";
    private static final int PRIORITY = 100;

    private record Module(WindowContext window) implements OscModule {
        @Override
        public Endpoint connect(int rank) {
            return window.mappedEndpoint(rank, NAME);
        }
    }

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public Offer query(Network network, int worldRank) {
        return worldRank == network.ownRank()
                ? new Offer(PRIORITY, "it is this rank")
                : Offer.declined("it is another rank");
    }

    @Override
    public OscModule create(WindowContext window) {
        return new Module(window);
    }
}
