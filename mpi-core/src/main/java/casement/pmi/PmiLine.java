package casement.pmi;

import static java.nio.charset.StandardCharsets.UTF_8;

import casement.error.ErrorClass;
import casement.error.MpiError;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.StringTokenizer;
import org.jspecify.annotations.Nullable;

/**
 * One message in PMI-1's format, which the launcher's own protocols use too.
 *
 * <pre>
 * cmd=NAME key=word key=word ...\n
 * </pre>
 *
 * A word holds no white space. Arbitrary text and bytes travel as unpadded, URL-safe Base64. A missing or malformed
 * field is {@code ERR_OTHER}.
 */
public final class PmiLine {
    private static final int MAX_QUOTED_LENGTH = 200;

    // Ordered, because Slurm matches the first request literally.
    private final Map<String, String> fields = new LinkedHashMap<>();

    private PmiLine() {}

    /** Starts a message. */
    public static PmiLine of(String command) {
        return new PmiLine().with("cmd", command);
    }

    /** Reads a message. Words that are not {@code key=value} are skipped: Hydra's error texts contain spaces. */
    public static PmiLine parse(String line) {
        PmiLine message = new PmiLine();
        for (StringTokenizer words = new StringTokenizer(line); words.hasMoreTokens(); ) {
            String word = words.nextToken();
            int equals = word.indexOf('=');
            if (equals > 0) {
                message.fields.put(word.substring(0, equals), word.substring(equals + 1));
            }
        }
        return message;
    }

    /** Turns any bytes into a word. */
    public static String encode(byte[] bytes) {
        return Base64.getUrlEncoder().withoutPadding().encodeToString(bytes);
    }

    /** Undoes {@link #encode}. */
    static byte[] decode(String word) {
        try {
            return Base64.getUrlDecoder().decode(word);
        } catch (IllegalArgumentException e) {
            throw ErrorClass.OTHER.error("a launcher message holds bad Base64: %s", e.getMessage());
        }
    }

    /** Adds a field whose value holds no white space. */
    public PmiLine with(String key, String word) {
        fields.put(key, word);
        return this;
    }

    /** Adds a numeric field. */
    public PmiLine with(String key, int number) {
        return with(key, Integer.toString(number));
    }

    /** Adds a field that holds any bytes. */
    public PmiLine withBytes(String key, byte[] bytes) {
        return with(key, encode(bytes));
    }

    /** Adds a field that holds any text. */
    public PmiLine withText(String key, String text) {
        return withBytes(key, text.getBytes(UTF_8));
    }

    /** Returns the command, which is empty if the line is not a message at all. */
    public String command() {
        return fields.getOrDefault("cmd", "");
    }

    /** Returns a field, or null if there is none. */
    public @Nullable String find(String key) {
        return fields.get(key);
    }

    /** Returns a field. */
    public String word(String key) {
        String word = fields.get(key);
        if (word == null) {
            throw malformed(key);
        }
        return word;
    }

    /** Returns a numeric field. */
    public int number(String key) {
        try {
            return Integer.parseInt(word(key));
        } catch (NumberFormatException e) {
            throw malformed(key);
        }
    }

    /** Returns a field that {@link #withBytes} added. */
    public byte[] bytes(String key) {
        return decode(word(key));
    }

    /** Returns a field that {@link #withText} added. */
    public String text(String key) {
        return new String(bytes(key), UTF_8);
    }

    /** Returns the message as it travels, newline included. */
    public byte[] toBytes() {
        StringBuilder line = new StringBuilder();
        for (Map.Entry<String, String> field : fields.entrySet()) {
            line.append(line.isEmpty() ? "" : " ").append(field.getKey()).append('=').append(field.getValue());
        }
        return line.append('\n').toString().getBytes(UTF_8);
    }

    /** Names only the command, since a value may be the job's secret. */
    @Override
    public String toString() {
        return "cmd=" + command().substring(0, Math.min(command().length(), MAX_QUOTED_LENGTH));
    }

    private MpiError malformed(String key) {
        return ErrorClass.OTHER.error("the launcher message %s has no valid field \"%s\"", this, key);
    }
}
