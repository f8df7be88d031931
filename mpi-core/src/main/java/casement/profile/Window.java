package casement.profile;

import java.util.HashMap;
import java.util.Map;
import mpi.Group;

/** What the recorder keeps about a window. It holds no {@code Win}, so that one which is dropped can be collected. */
final class Window {
    /** The epochs that are open, by target or by one of {@link Tracer}'s other keys. */
    final Map<Integer, Lanes.Epoch> epochs = new HashMap<>();

    private final Group ranks;
    private final String line;
    private String label;

    Window(Group ranks, String line) {
        this.ranks = ranks;
        this.line = line;
        this.label = line;
    }

    Group ranks() {
        return ranks;
    }

    /** The name, or else the line that made the window. Unlike its number, both are the same on all ranks. */
    String label() {
        return label;
    }

    void setName(String name) {
        label = name.isEmpty() ? line : name;
    }
}
