package casement.launcher.plan;

import static java.nio.charset.StandardCharsets.UTF_8;

import casement.launcher.agent.LaunchException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Reads hosts in the syntax of Open MPI and of MPICH.
 *
 * <pre>
 * [user@]host[:slots] [slots=N] [max_slots=N] [user=NAME]   # comment
 * </pre>
 *
 * An IPv6 address needs brackets when a slot count follows it.
 */
final class HostList {
    private static final int MAX_FILE_BYTES = 16 << 20;
    private static final int MAX_QUOTED_LENGTH = 60;

    // Neither a user nor a host starts with a dash, which ssh would take for an option.
    private static final String USER = "\\w[\\w.$-]*";
    private static final String IPV6 = "[\\p{XDigit}.]*:[\\p{XDigit}.]*:[\\p{XDigit}:.]*(?:%[\\w.-]+)?";
    private static final Pattern HOST =
            Pattern.compile(
                    "(?:(?<user>"
                            + USER
                            + ")@)?(?:(?<bare>"
                            + IPV6
                            + ")|(?:(?<name>\\w[\\w.-]*)|\\[(?<bracketed>"
                            + IPV6
                            + ")\\])(?::(?<slots>.*))?)");

    private HostList() {}

    /** Reads the values of {@code --host}. */
    static List<HostSlots> fromOptions(List<String> lists, Consumer<String> notices) {
        List<HostSlots> hosts = new ArrayList<>();
        for (String entry : String.join(",", lists).split(",", -1)) {
            hosts.add(parse(entry.strip(), "--host", notices));
        }
        return hosts;
    }

    static List<HostSlots> fromFile(Path file, Consumer<String> notices) {
        try (InputStream in = Files.newInputStream(file)) {
            byte[] bytes = in.readNBytes(MAX_FILE_BYTES + 1);
            if (bytes.length > MAX_FILE_BYTES) {
                throw LaunchException.usage(
                        "the hostfile " + file + " is over the limit of " + MAX_FILE_BYTES + " bytes");
            }
            return fromText(new String(bytes, UTF_8), file.toString(), notices);
        } catch (NoSuchFileException e) {
            throw LaunchException.usage("the hostfile " + file + " does not exist");
        } catch (IOException e) {
            throw LaunchException.usage("cannot read the hostfile " + file + ": " + e);
        }
    }

    static List<HostSlots> fromText(String text, String file, Consumer<String> notices) {
        if (text.indexOf('\0') >= 0) {
            throw LaunchException.usage("the hostfile " + file + " is not UTF-8 text");
        }
        List<HostSlots> hosts = new ArrayList<>();
        int number = 0;
        for (String line : text.lines().toList()) {
            number++;
            // Editors on Windows start a file with a byte order mark, and web pages lend no-break spaces.
            String entry = line.split("#", 2)[0].replaceAll("[\\h\\uFEFF]+", " ").strip();
            if (!entry.isEmpty()) {
                hosts.add(parse(entry, file + ", line " + number, notices));
            }
        }
        if (hosts.isEmpty()) {
            throw LaunchException.usage("the hostfile " + file + " names no host");
        }
        return hosts;
    }

    private static HostSlots parse(String entry, String where, Consumer<String> notices) {
        String[] words = entry.replaceAll(" ?= ?", "=").split(" ");
        Matcher host = HOST.matcher(words[0]);
        if (!host.matches()) {
            throw mistake(where, words[0], "is not a host name or address");
        }
        String name =
                Objects.requireNonNullElse(
                        host.group("name"),
                        host.group("bare") != null ? host.group("bare") : "" + host.group("bracketed"));
        String user = Objects.requireNonNullElse(host.group("user"), "");
        int slots = host.group("slots") == null ? 0 : count(host.group("slots"), where);
        int maxSlots = HostSlots.UNLIMITED;
        for (int i = 1; i < words.length; i++) {
            String[] field = words[i].split("=", 2);
            switch (field.length == 2 ? field[0].toLowerCase(Locale.ROOT).replace('-', '_') : "") {
                case "slots", "cpu", "count" -> {
                    if (slots != 0) {
                        throw mistake(where, words[i], "gives the number of slots a second time");
                    }
                    slots = count(field[1], where);
                }
                case "max_slots" -> maxSlots = count(field[1], where);
                case "user", "username" -> {
                    if (!field[1].matches(USER)) {
                        throw mistake(where, field[1], "is not a user name");
                    }
                    user = field[1];
                }
                case "binding" -> notices.accept("ignoring binding= in hosts; use --bind-to");
                default -> throw mistake(where, words[i], "is not one of slots=N, max_slots=N and user=NAME");
            }
        }
        if (slots > maxSlots) {
            throw mistake(where, entry, "has more slots than max_slots");
        }
        int defaultSlots = maxSlots == HostSlots.UNLIMITED ? 1 : maxSlots;
        return new HostSlots(name.toLowerCase(Locale.ROOT), user, slots == 0 ? defaultSlots : slots, maxSlots);
    }

    private static int count(String text, String where) {
        if (!text.matches("\\d{1,9}") || Integer.parseInt(text) == 0) {
            throw mistake(where, text, "is not a number of slots from 1 to 999999999");
        }
        return Integer.parseInt(text);
    }

    private static LaunchException mistake(String where, String text, String problem) {
        String shown = text.length() > MAX_QUOTED_LENGTH ? text.substring(0, MAX_QUOTED_LENGTH) + "..." : text;
        return LaunchException.usage(where + ": \"" + shown.replaceAll("\\p{Cc}", "?") + "\" " + problem);
    }
}
