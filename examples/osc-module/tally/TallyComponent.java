package tally;

import casement.osc.Endpoint;
import casement.osc.Network;
import casement.osc.Offer;
import casement.osc.OscComponent;
import casement.osc.OscModule;
import casement.osc.WindowContext;
import java.util.concurrent.atomic.LongAdder;

/**
 * An OSC module that takes the ranks of its own node away from {@code shm}, and counts the operations on them. {@code
 * docs/osc-modules.md} says how to build and run it.
 */
public final class TallyComponent implements OscComponent {
    private static final String TRANSPORT = "shm";

    @Override
    public String name() {
        return "tally";
    }

    @Override
    public Offer query(Network network, int worldRank) {
        return worldRank != network.ownRank() && network.reaches(TRANSPORT, worldRank)
                ? new Offer(200, "it is a neighbour")
                : Offer.declined("it is no neighbour");
    }

    @Override
    public OscModule create(WindowContext window) {
        LongAdder operations = new LongAdder();
        return new OscModule() {
            @Override
            public Endpoint connect(int rank) {
                return new CountingEndpoint(window.protocolEndpoint(rank, TRANSPORT), operations);
            }

            @Override
            public void free() {
                System.out.println("tally: rank " + window.rank() + " made " + operations + " operations");
            }
        };
    }
}
