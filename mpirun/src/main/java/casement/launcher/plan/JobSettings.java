package casement.launcher.plan;

import casement.error.MpiError;
import casement.launcher.agent.LaunchException;
import casement.settings.Setting;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;

/** The settings of one job: those of the launcher's environment, overridden by {@code --mca}, and checked. */
final class JobSettings {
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
        List<String> keys = new ArrayList<>();
        for (Setting setting : Setting.values()) {
            if (setting.key().equals(key)) {
                values.put(setting, value);
                return;
            }
            keys.add(setting.key());
        }
        String nearest = Spelling.nearest(key, keys);
        if (Spelling.isMisspelling(key, nearest)) {
            throw LaunchException.usage("there is no setting " + name + "; did you mean " + nearest + "?");
        }
        String advice = key.endsWith("_" + nearest) ? "Casement's name for it is " + nearest : "see mpirun --help";
        notices.accept("ignoring --mca " + name + ", which is not a Casement setting; " + advice);
    }
}
