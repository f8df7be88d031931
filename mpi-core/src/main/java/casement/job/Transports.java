package casement.job;

import casement.link.Engine;
import casement.link.Transport;
import casement.link.TransportProvider;
import casement.osc.OscFilter;
import casement.pmi.Bootstrap;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.ServiceLoader;

/** Finds the transports on the class path, and opens those that the job needs. */
final class Transports {
    private Transports() {}

    /** Collective. A job of one rank needs none, and loads none. */
    static void open(Bootstrap bootstrap, Engine engine) {
        if (bootstrap.size() == 1) {
            return;
        }
        List<TransportProvider> providers = new ArrayList<>();
        for (TransportProvider provider : ServiceLoader.load(TransportProvider.class, Engine.class.getClassLoader())) {
            providers.add(provider);
        }
        providers.sort(new BestFirst());
        OscFilter filter = OscFilter.fromSettings();
        boolean windowsServed = false;
        for (TransportProvider provider : providers) {
            boolean allowed = filter.allows(provider.name());
            if (!engine.reachesAll() || (allowed && !windowsServed)) {
                Transport transport = provider.open(bootstrap, engine);
                if (transport != null) {
                    engine.addTransport(provider.name(), transport);
                    windowsServed |= allowed;
                }
            }
        }
    }

    private static final class BestFirst implements Comparator<TransportProvider> {
        @Override
        public int compare(TransportProvider a, TransportProvider b) {
            return Integer.compare(b.priority(), a.priority());
        }
    }
}
