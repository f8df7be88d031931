package casement.launcher.plan;

import casement.launcher.agent.Installation;
import casement.launcher.agent.LaunchException;
import casement.settings.Setting;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Help;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;

/** A parsed {@code mpirun} command line. */
public final class Invocation {
    private static final int HELP_WIDTH = 100;
    private static final int HELP_OPTIONS_WIDTH = 30;

    final JobOptions job = new JobOptions();
    final List<ProgramOptions> programs = new ArrayList<>();

    /** Parses the arguments, or throws a {@link LaunchException} that says what is wrong with them. */
    public Invocation(List<String> arguments) {
        List<String> rest = arguments;
        for (int colon = rest.indexOf(":"); colon >= 0; colon = rest.indexOf(":")) {
            parse(rest.subList(0, colon));
            rest = rest.subList(colon + 1, rest.size());
        }
        parse(rest);
    }

    /** Returns the help or the version if the user asked for one of them in place of a job. */
    public @Nullable String information() {
        if (job.help) {
            return help();
        }
        return job.version
                ? "mpirun (Casement) " + Installation.version() + " on Java " + Runtime.version() + "\n"
                : null;
    }

    private void parse(List<String> arguments) {
        ProgramOptions options = programs.isEmpty() ? job : new ProgramOptions();
        try {
            parser(options).parseArgs(arguments.toArray(new String[0]));
        } catch (UnmatchedArgumentException e) {
            List<String> similar = e.getSuggestions();
            String advice = options != job
                    ? "only -n, -x and --wdir may follow a colon"
                    : similar.isEmpty() ? "see mpirun --help" : "did you mean " + String.join(" or ", similar) + "?";
            throw LaunchException.usage("unknown option " + e.getUnmatched().getFirst() + "; " + advice);
        } catch (ParameterException e) {
            throw LaunchException.usage(String.valueOf(e.getMessage()));
        }
        programs.add(options);
    }

    private static CommandLine parser(ProgramOptions options) {
        return new CommandLine(options)
                .setStopAtPositional(true)
                .setExpandAtFiles(false)
                .setPosixClusteredShortOptionsAllowed(false)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setOverwrittenOptionsAllowed(true);
    }

    private static String help() {
        StringBuilder text = new StringBuilder(parser(new JobOptions())
                .setSeparator(" ")
                .setUsageHelpWidth(HELP_WIDTH)
                .setUsageHelpLongOptionsMaxWidth(HELP_OPTIONS_WIDTH)
                .getUsageMessage(Help.Ansi.OFF));
        text.append("\nSettings, each also the variable CASEMENT_NAME and the property casement.name:\n");
        Help.TextTable table = Help.TextTable.forColumns(
                Help.defaultColorScheme(Help.Ansi.OFF),
                new Help.Column(HELP_OPTIONS_WIDTH + 7, 2, Help.Column.Overflow.SPAN),
                new Help.Column(HELP_WIDTH - HELP_OPTIONS_WIDTH - 7, 0, Help.Column.Overflow.WRAP));
        for (Setting setting : Setting.values()) {
            String defaultValue = setting.defaultValue().isEmpty() ? "" : " Default: " + setting.defaultValue();
            table.addRowValues(setting.key() + " " + setting.legalValues(), setting.help() + defaultValue);
        }
        return text.append(table).toString();
    }
}
