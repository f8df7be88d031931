package casement.launcher.plan;

import casement.launcher.agent.LaunchException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.apache.commons.cli.CommandLine;
import org.apache.commons.cli.DefaultParser;
import org.apache.commons.cli.MissingArgumentException;
import org.apache.commons.cli.Option;
import org.apache.commons.cli.Options;
import org.apache.commons.cli.ParseException;
import org.apache.commons.cli.UnrecognizedOptionException;
import org.jspecify.annotations.Nullable;

/** One part of a command line between colons: options, and then a program with its own arguments. */
final class Arguments {
    /** The largest count that an option takes, and the most ranks in a job. */
    static final int MAX_COUNT = 1 << 20;

    private final Map<String, Flag> flagsByName = new LinkedHashMap<>();
    private final Map<Flag, List<String>> values = new EnumMap<>(Flag.class);
    private final List<String> command;

    Arguments(List<String> words, boolean first) {
        Options options = new Options();
        for (Flag flag : Flag.values()) {
            for (String name : flag.names()) {
                String bare = name.substring(name.startsWith("--") ? 2 : 1);
                flagsByName.put(bare, flag);
                options.addOption(Option.builder().longOpt(bare).numberOfArgs(flag.arity()).get());
            }
        }
        CommandLine line = parse(options, words);
        for (Option option : line.getOptions()) {
            Flag flag = flagOf(option);
            if (!first && !flag.perProgram()) {
                throw LaunchException.usage(
                        nameOf(flag) + " applies to the whole job, so it goes before the first program");
            }
            values.computeIfAbsent(flag, _ -> new ArrayList<>()).addAll(option.getValuesList());
        }
        command = line.getArgList();
        if (!command.isEmpty() && command.getFirst().startsWith("-")) {
            throw unknown(command.getFirst());
        }
    }

    List<String> command() {
        return command;
    }

    boolean has(Flag flag) {
        return values.containsKey(flag);
    }

    /** Returns the values of every use of an option. */
    List<String> all(Flag flag) {
        return values.getOrDefault(flag, List.of());
    }

    @Nullable Integer count(Flag flag) {
        if (!has(flag)) {
            return null;
        }
        try {
            int count = Integer.parseInt(all(flag).getLast());
            if (count < 1 || count > MAX_COUNT) {
                throw illegal(flag, "1.." + MAX_COUNT);
            }
            return count;
        } catch (NumberFormatException e) {
            throw illegal(flag, "1.." + MAX_COUNT);
        }
    }

    @Nullable Path path(Flag flag) {
        try {
            return has(flag) ? Path.of(all(flag).getLast()) : null;
        } catch (InvalidPathException e) {
            throw illegal(flag, "a path that this locale can spell");
        }
    }

    /** Tells whether an option that lists its alternatives, such as {@code core|none}, was given {@code choice}. */
    boolean chose(Flag flag, String choice) {
        if (!has(flag)) {
            return false;
        }
        String given = all(flag).getLast().toLowerCase(Locale.ROOT);
        if (!List.of(flag.parameters().split("\\|")).contains(given)) {
            throw illegal(flag, flag.parameters());
        }
        return given.equals(choice);
    }

    private CommandLine parse(Options options, List<String> words) {
        DefaultParser parser =
                new DefaultParser(false) {
                    // Would read a mistyped -launcher as -l and the program "auncher".
                    @Override
                    protected void handleConcatenatedOptions(String token) throws ParseException {
                        throw new UnrecognizedOptionException(token, token);
                    }
                };
        try {
            return parser.parse(options, words.toArray(new String[0]), true);
        } catch (UnrecognizedOptionException e) {
            throw unknown(e.getOption());
        } catch (MissingArgumentException e) {
            Flag flag = flagOf(e.getOption());
            throw LaunchException.usage(nameOf(flag) + " must be followed by " + flag.parameters());
        } catch (ParseException e) {
            throw LaunchException.usage(String.valueOf(e.getMessage()));
        }
    }

    private Flag flagOf(Option option) {
        return Objects.requireNonNull(flagsByName.get(option.getLongOpt()));
    }

    private LaunchException unknown(String word) {
        String bare = word.replaceFirst("^-+", "");
        String nearest = Spelling.nearest(bare, flagsByName.keySet());
        boolean close = nearest.length() > 2 && Spelling.isMisspelling(bare, nearest);
        return LaunchException.usage(
                "unknown option " + word + (close ? "; did you mean --" + nearest + "?" : "; see mpirun --help"));
    }

    private LaunchException illegal(Flag flag, String expected) {
        return LaunchException.usage(
                nameOf(flag) + " cannot be \"" + all(flag).getLast() + "\" (expected: " + expected + ")");
    }

    private static String nameOf(Flag flag) {
        return String.join("/", flag.names());
    }
}
