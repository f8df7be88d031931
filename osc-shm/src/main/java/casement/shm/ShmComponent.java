package casement.shm;

import casement.osc.Endpoint;
import casement.osc.Network;
import casement.osc.Offer;
import casement.osc.OscComponent;
import casement.osc.OscModule;
import casement.osc.WindowContext;

/** Serves ranks that share memory with this one by loads and stores, and their unmapped memory over the rings. */
public final class ShmComponent implements OscComponent {
    private static final String NAME = "shm";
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
        if (worldRank == network.ownRank()) {
            return Offer.declined("it is this rank");
        }
        return network.reaches(NAME, worldRank)
                ? new Offer(PRIORITY, "the ranks share memory")
                : Offer.declined("the ranks share no memory");
    }

    @Override
    public OscModule create(WindowContext window) {
        return new Module(window);
    }
}
