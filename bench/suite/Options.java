package suite;

import static java.util.stream.Collectors.toMap;

import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * The command line, whose words are {@code NAME} or {@code NAME=VALUE}.
 *
 * @param round how long each of a case's timed rounds takes
 * @param maxBytes larger cases are left out
 * @param threads the most threads that call MPI at once, or 0 for a program without threads
 */
public record Options(Pattern cases, Optional<Path> csv, Duration round, long maxBytes, int threads) {
    private static final List<String> NAMES = List.of("quick", "cases", "csv", "round", "threads");

    public static Options parse(String[] args) {
        Map<String, String> given =
                Arrays.stream(args)
                        .map(word -> word.split("=", 2))
                        .collect(toMap(pair -> pair[0], pair -> pair.length == 2 ? pair[1] : ""));
        if (!NAMES.containsAll(given.keySet())) {
            throw new IllegalArgumentException("the options are " + NAMES + ", but got " + given.keySet());
        }
        boolean quick = given.containsKey("quick");
        return new Options(
                Pattern.compile(given.getOrDefault("cases", "")),
                Optional.ofNullable(given.get("csv")).map(Path::of),
                Duration.ofMillis(positive("round", given.getOrDefault("round", quick ? "1" : "10"))),
                quick ? 1 << 20 : Long.MAX_VALUE,
                given.containsKey("threads") ? positive("threads", given.get("threads")) : 0);
    }

    private static int positive(String name, String value) {
        if (!value.matches("[1-9][0-9]{0,5}")) {
            throw new IllegalArgumentException(name + " must be a number from 1 to 999999, not '" + value + "'");
        }
        return Integer.parseInt(value);
    }
}
