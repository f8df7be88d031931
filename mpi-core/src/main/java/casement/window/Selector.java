package casement.window;

import casement.error.ErrorClass;
import casement.link.Engine;
import casement.link.Transport;
import casement.osc.Network;
import casement.osc.Offer;
import casement.osc.OscComponent;
import casement.osc.OscFilter;
import casement.settings.Setting;
import java.util.ArrayList;
import java.util.List;
import java.util.ServiceLoader;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Finds the OSC components, and chooses the one that serves each rank of the job. */
final class Selector implements Network {
    private final Engine engine;
    private final OscFilter filter = OscFilter.fromSettings();
    private final @Nullable OscComponent[] chosen;
    private List<OscComponent> components = List.of();

    Selector(Engine engine) {
        this.engine = engine;
        this.chosen = new OscComponent[engine.size()];
    }

    @Override
    public int ownRank() {
        return engine.rank();
    }

    @Override
    public boolean reaches(String transportName, int worldRank) {
        Transport transport = engine.transport(transportName);
        return transport != null && transport.reaches(worldRank);
    }

    /** The component with the best offer for a rank; {@code ERR_WIN}, with each one's reason, if all decline. */
    synchronized OscComponent componentFor(int worldRank) {
        OscComponent best = chosen[worldRank];
        if (best != null) {
            return best;
        }
        int bestPriority = -1;
        for (OscComponent component : components()) {
            int priority = offer(component, worldRank).priority();
            if (priority > bestPriority) {
                best = component;
                bestPriority = priority;
            }
        }
        if (best == null) {
            throw ErrorClass.WIN.error("no OSC module reaches rank %d (%s)", worldRank, explain(worldRank));
        }
        chosen[worldRank] = best;
        return best;
    }

    /** Every component's answer about a rank. */
    String explain(int worldRank) {
        StringJoiner answers = new StringJoiner("; ");
        for (OscComponent component : components()) {
            Offer offer = offer(component, worldRank);
            String verdict = offer.priority() < 0 ? " declined: " : " offered priority " + offer.priority() + ": ";
            answers.add(component.name() + verdict + offer.reason());
        }
        return answers.toString();
    }

    /** Loaded while a window is being made, so that a broken jar is that window's error on every rank. */
    private synchronized List<OscComponent> components() {
        if (components.isEmpty()) {
            List<OscComponent> all = new ArrayList<>();
            all.add(new SelfComponent());
            List<String> names = new ArrayList<>(List.of(all.getFirst().name()));
            for (OscComponent found : ServiceLoader.load(OscComponent.class, OscComponent.class.getClassLoader())) {
                all.add(found);
                names.add(found.name());
            }
            filter.requireKnown(names);
            components = all;
        }
        return components;
    }

    private Offer offer(OscComponent component, int worldRank) {
        if (component instanceof SelfComponent || filter.allows(component.name())) {
            return component.query(this, worldRank);
        }
        return Offer.declined("the setting osc=" + Setting.OSC.text() + " leaves it out");
    }
}
