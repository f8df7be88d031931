package casement.launcher.plan;

import casement.error.MpiError;
import casement.launcher.agent.LaunchException;
import casement.settings.Setting;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;

/** The settings of one job: those of the launcher's environment, overridden by {@code --mca}, and checked. */
final class JobSettings {
    /** Short names are all close to each other, so they must be closer still to count as misspelt. */
    private static final int SHORT_NAME_LENGTH = 5;

    private final Map<Setting, String> values = new EnumMap<>(Setting.class);

    JobSettings(List<String> namesAndValues, Map<String, String> environment, Consumer<String> notices) {
        for (Setting setting : Setting.values()) {
            String inherited = environment.get(setting.variable());
            if (inherited != null) {
                values.put(setting, inherited);
            }
        }
        for (int i = 0; i < namesAndValues.size(); i += 2) {
            set(namesAndValues.get(i), namesAndValues.get(i + 1), notices);
        }
        try {
            values.replaceAll((setting, value) -> setting.validate(value.isBlank() ? setting.defaultValue() : value));
        } catch (MpiError e) {
            throw LaunchException.usage(e.getMessage());
        }
    }

    String get(Setting setting) {
        return values.getOrDefault(setting, setting.defaultValue());
    }

    /** Returns the variables that carry the settings to the ranks. */
    Map<String, String> variables() {
        Map<String, String> variables = new LinkedHashMap<>();
        values.forEach((setting, value) -> variables.put(setting.variable(), value));
        return variables;
    }

    private void set(String name, String value, Consumer<String> notices) {
        String key = name.toLowerCase(Locale.ROOT);
        Setting nearest = Setting.OSC;
        for (Setting setting : Setting.values()) {
            if (setting.key().equals(key)) {
                values.put(setting, value);
                return;
            }
        }
        for (Setting setting : Setting.values()) {
            if (distance(key, setting.key()) < distance(key, nearest.key())) {
                nearest = setting;
            }
        }
        if (distance(key, nearest.key()) <= (key.length() <= SHORT_NAME_LENGTH ? 1 : 2)) {
            throw LaunchException.usage("there is no setting " + name + "; did you mean " + nearest.key() + "?");
        }
        String advice =
                key.endsWith("_" + nearest.key()) ? "Casement's name for it is " + nearest.key() : "see mpirun --help";
        notices.accept("ignoring --mca " + name + ", which is not a Casement setting; " + advice);
    }

    /** Counts the insertions, deletions, replacements and swaps of neighbours that turn one word into the other. */
    private static int distance(String a, String b) {
        int[][] edits = new int[a.length() + 1][b.length() + 1];
        for (int i = 0; i <= a.length(); i++) {
            for (int j = 0; j <= b.length(); j++) {
                if (i == 0 || j == 0) {
                    edits[i][j] = i + j;
                    continue;
                }
                int best = edits[i - 1][j - 1] + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
                best = Math.min(best, Math.min(edits[i - 1][j], edits[i][j - 1]) + 1);
                if (i > 1 && j > 1 && a.charAt(i - 1) == b.charAt(j - 2) && a.charAt(i - 2) == b.charAt(j - 1)) {
                    best = Math.min(best, edits[i - 2][j - 2] + 1);
                }
                edits[i][j] = best;
            }
        }
        return edits[a.length()][b.length()];
    }
}
