package casement.osc;

import casement.error.ErrorClass;
import casement.settings.Setting;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/**
 * The {@code osc} setting, in Open MPI's syntax: {@code shm,tcp} allows only those components, and {@code ^shm} allows
 * all but that one.
 *
 * @param names the components listed, in lower case
 * @param excludes whether the listed components are the ones left out
 */
public record OscFilter(List<String> names, boolean excludes) {
    /** Open MPI's components that have no counterpart here. Job scripts name them, mostly to leave them out. */
    private static final List<String> ONLY_IN_OPEN_MPI = List.of("rdma", "ucx", "portals4", "monitoring");

    /** Reads the setting. Open MPI's names for the same ways of working are accepted. */
    public static OscFilter fromSettings() {
        List<String> items = Setting.OSC.list();
        List<String> names = new ArrayList<>();
        for (String item : items) {
            String name = item.replace("^", "").strip().toLowerCase(Locale.ROOT);
            names.add(
                    switch (name) {
                        case "sm" -> "shm";
                        case "pt2pt" -> "tcp";
                        default -> name;
                    });
        }
        return new OscFilter(names, items.isEmpty() || items.getFirst().startsWith("^"));
    }

    /** Raises {@code ERR_WIN} for a listed name that is misspelt: it is not installed, and not one of Open MPI's. */
    public void requireKnown(List<String> installed) {
        for (String name : names) {
            if (!installed.contains(name) && !ONLY_IN_OPEN_MPI.contains(name)) {
                throw ErrorClass.WIN.error(
                        "the setting osc=%s names %s, but the OSC modules are %s",
                        Setting.OSC.text(), name, String.join(", ", installed));
            }
        }
    }

    /** Whether the component with this name may be used. */
    public boolean allows(String name) {
        return names.contains(name) != excludes;
    }
}
