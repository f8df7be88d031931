package casement.link;

import casement.pmi.Bootstrap;
import org.jspecify.annotations.Nullable;

/** The service by which a jar offers a {@link Transport}. It is loaded in every job of several ranks: keep it light. */
public interface TransportProvider {
    /** A short lower-case name, the same as that of the OSC component which uses the transport. */
    String name();

    /** Of the transports that reach a rank, the one with the highest priority carries its messages. */
    int priority();

    /**
     * Opens the transport. Collective: every rank opens the providers in order of priority, so this may publish
     * through the bootstrap and call its barrier. A provider is skipped when better ones reach every rank, unless the
     * {@code osc} setting asks for it; for that to be unanimous, reaching must be transitive.
     *
     * @return null if it cannot work here
     */
    @Nullable Transport open(Bootstrap bootstrap, Engine engine);
}
