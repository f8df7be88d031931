package casement.window;

import casement.group.RankSet;
import casement.osc.Endpoint;
import casement.osc.OscComponent;
import casement.osc.OscModule;
import casement.osc.WindowContext;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** The OSC modules of one window: one for each component that has won any of its ranks. */
final class Modules {
    private final Selector selector;
    private final RankSet ranks;
    private final List<OscComponent> components = new ArrayList<>(2);
    private OscModule[] modules = {};

    Modules(Selector selector, RankSet ranks) {
        this.selector = selector;
        this.ranks = ranks;
    }

    void create(WindowContext window) {
        for (int rank = 0; rank < ranks.size(); rank++) {
            OscComponent component = selector.componentFor(ranks.worldRank(rank));
            if (!components.contains(component)) {
                OscModule module = component.create(window);
                modules = Arrays.copyOf(modules, modules.length + 1);
                modules[modules.length - 1] = module;
                components.add(component);
            }
        }
    }

    Endpoint connect(int rank) {
        return modules[components.indexOf(selector.componentFor(ranks.worldRank(rank)))].connect(rank);
    }

    /** Tells every module, or if one fails, none. */
    void attach(MemorySegment region, long displacement) {
        int told = 0;
        try {
            for (; told < modules.length; told++) {
                modules[told].attach(region, displacement);
            }
        } catch (RuntimeException refused) {
            while (--told >= 0) {
                modules[told].detach(region, displacement);
            }
            throw refused;
        }
    }

    /** Tells every module, or if one fails, gives the region back to those that have been told. */
    void detach(MemorySegment region, long displacement) {
        int told = 0;
        try {
            for (; told < modules.length; told++) {
                modules[told].detach(region, displacement);
            }
        } catch (RuntimeException refused) {
            while (--told >= 0) {
                modules[told].attach(region, displacement);
            }
            throw refused;
        }
    }

    void free() {
        for (OscModule module : modules) {
            module.free();
        }
    }

    /** One line for each rank: which module serves it, and why. */
    String explain(String window, int ownRank) {
        StringBuilder lines = new StringBuilder();
        for (int rank = 0; rank < ranks.size(); rank++) {
            int worldRank = ranks.worldRank(rank);
            String module = selector.componentFor(worldRank).name();
            lines.append(
                    String.format(
                            "casement: %s: rank %d reaches rank %d by %s (%s)%n",
                            window, ownRank, rank, module, selector.explain(worldRank)));
        }
        return lines.toString();
    }
}
