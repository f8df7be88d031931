package casement.launcher.plan;

import casement.launcher.agent.Installation;
import casement.launcher.agent.LaunchException;
import casement.settings.Setting;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.cli.HelpFormatter;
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
        StringWriter text = new StringWriter();
        PrintWriter out = new PrintWriter(text);
        out.print(
                """
                Usage: mpirun [OPTIONS] PROGRAM [ARGUMENTS] [: -n N PROGRAM [ARGUMENTS]]...

                Runs a Casement job on this machine, over ssh, or in a Slurm allocation.
                PROGRAM is a .java file, the word java, or any other command.

                Options:
                """);
        for (Flag flag : Flag.values()) {
            describe(out, String.join(", ", flag.names()) + " " + flag.parameters(), flag.help());
        }
        out.print("\nSettings, each also the variable CASEMENT_NAME and the property casement.name:\n");
        for (Setting setting : Setting.values()) {
            String defaultValue = setting.defaultValue().isEmpty() ? "" : " Default: " + setting.defaultValue();
            describe(out, setting.key() + " " + setting.legalValues(), setting.help() + defaultValue);
        }
        return text.toString();
    }

    private static void describe(PrintWriter out, String term, String meaning) {
        String row = ("  %-" + (TERM_WIDTH - 3) + "s %s").formatted(term, meaning);
        new HelpFormatter().printWrapped(out, HELP_WIDTH, TERM_WIDTH, row);
    }
}
