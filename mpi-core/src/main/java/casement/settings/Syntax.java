package casement.settings;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.StringTokenizer;
import org.jspecify.annotations.Nullable;

/** The values that a setting may take. */
record Syntax(Kind kind, String label, long min, long max) {
    enum Kind {
        TEXT,
        FLAG,
        NUMBER,
        CHOICE
    }

    /** Any text; {@code label} stands for it in the help. */
    static Syntax text(String label) {
        return new Syntax(Kind.TEXT, label, 0, 0);
    }

    static Syntax flag() {
        return new Syntax(Kind.FLAG, "0|1", 0, 0);
    }

    static Syntax number(long min, long max) {
        return new Syntax(Kind.NUMBER, "", min, max);
    }

    static Syntax oneOf(String... choices) {
        return new Syntax(Kind.CHOICE, String.join("|", choices), 0, 0);
    }

    static List<String> items(String commaSeparated) {
        List<String> items = new ArrayList<>();
        for (StringTokenizer tokens = new StringTokenizer(commaSeparated, ", \t"); tokens.hasMoreTokens(); ) {
            items.add(tokens.nextToken());
        }
        return List.copyOf(items);
    }

    String describe() {
        return kind == Kind.NUMBER ? min + ".." + max : label;
    }

    /** Returns the one spelling of {@code value} that the library compares with, or null if it is illegal. */
    @Nullable String canonical(String value) {
        String word = value.strip().toLowerCase(Locale.ROOT);
        return switch (kind) {
            case TEXT -> value.strip();
            case FLAG -> canonicalFlag(word);
            case NUMBER -> canonicalNumber(word);
            case CHOICE -> items(label.replace('|', ',')).contains(word) ? word : null;
        };
    }

    private static @Nullable String canonicalFlag(String word) {
        return switch (word) {
            case "1", "true", "yes", "on" -> "1";
            case "0", "false", "no", "off" -> "0";
            default -> null;
        };
    }

    private @Nullable String canonicalNumber(String word) {
        try {
            long number = Long.parseLong(word);
            return number >= min && number <= max ? Long.toString(number) : null;
        } catch (NumberFormatException notANumber) {
            return null;
        }
    }
}
