package casement.launcher.plan;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The options that each program between colons may have for itself. */
class ProgramOptions {
    @Option(
            names = {"-n", "-np", "--np"},
            paramLabel = "N",
            order = 1,
            description = "Start N ranks. The default is one for each slot, or each processor of this machine.")
    @Nullable
    Integer ranks;

    @Option(
            names = "-x",
            paramLabel = "NAME[=VALUE]",
            order = 8,
            description = "Set an environment variable in the ranks, or pass on its value here.")
    List<String> variables = new ArrayList<>();

    @Option(
            names = {"--wdir", "-wdir"},
            paramLabel = "DIRECTORY",
            order = 10,
            description = "Start the ranks in this directory.")
    @Nullable
    Path directory;

    @Parameters(
            paramLabel = "PROGRAM",
            description = "A .java file, the word java, or any other command, followed by its arguments.")
    List<String> command = new ArrayList<>();
}
