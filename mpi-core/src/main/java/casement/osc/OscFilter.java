package casement.osc;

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

    /** Whether the component with this name may be used. */
    public boolean allows(String name) {
        return names.contains(name) != excludes;
    }
}
