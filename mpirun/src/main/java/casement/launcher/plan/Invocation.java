package casement.launcher.plan;

import casement.launcher.agent.Installation;
import casement.launcher.agent.LaunchException;
import casement.settings.Setting;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.cli.help.TextHelpAppendable;
import org.jspecify.annotations.Nullable;

/** A parsed {@code mpirun} command line. */
public final class Invocation {
    private static final int HELP_WIDTH = 100;
    private static final int TERM_WIDTH = 40;

    /** The first also holds the options of the whole job. */
    final List<Arguments> programs = new ArrayList<>();

    /** Parses the words, or throws a {@link LaunchException} that says what is wrong with them. */
    public Invocation(List<String> words) {
        List<String> rest = words;
        for (int colon = rest.indexOf(":"); colon >= 0; colon = rest.indexOf(":")) {
            programs.add(new Arguments(rest.subList(0, colon), programs.isEmpty()));
            rest = rest.subList(colon + 1, rest.size());
        }
        programs.add(new Arguments(rest, programs.isEmpty()));
    }

    /** Returns the help or the version if the user asked for one of them in place of a job. */
    public @Nullable String information() {
        if (programs.getFirst().has(Flag.HELP)) {
            return help();
        }
        if (programs.getFirst().has(Flag.VERSION)) {
            return "mpirun (Casement) " + Installation.version() + " on Java " + Runtime.version() + "\n";
        }
        return null;
    }

    private static String help() {
        StringBuilder out = new StringBuilder();
        out.append(
                """
                Usage: mpirun [OPTIONS] PROGRAM [ARGUMENTS] [: -n N PROGRAM [ARGUMENTS]]...

                Runs a Casement job on this machine, over ssh, or in a Slurm allocation.
                PROGRAM is a .java file, the word java, or any other command.

                Options:
                """);
        for (Flag flag : Flag.values()) {
            describe(out, String.join(", ", flag.names()) + " " + flag.parameters(), flag.help());
        }
        out.append("\nSettings, each also the variable CASEMENT_NAME and the property casement.name:\n");
        for (Setting setting : Setting.values()) {
            String defaultValue = setting.defaultValue().isEmpty() ? "" : " Default: " + setting.defaultValue();
            describe(out, setting.key() + " " + setting.legalValues(), setting.help() + defaultValue);
        }
        return out.toString();
    }

    private static void describe(StringBuilder out, String term, String meaning) {
        String row = ("  %-" + (TERM_WIDTH - 3) + "s %s").formatted(term, meaning);
        // Not printWrapped, which forgets to indent a line that is exactly full.
        for (int start = 0; start < row.length(); ) {
            int indent = start == 0 ? 0 : TERM_WIDTH;
            int end = TextHelpAppendable.indexOfWrap(row, HELP_WIDTH - indent, start);
            out.repeat(' ', indent).append(row, start, end).append('\n');
            start = end + 1;
        }
    }
}
