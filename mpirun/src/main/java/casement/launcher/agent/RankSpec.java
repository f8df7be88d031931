package casement.launcher.agent;

import casement.pmi.PmiLine;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * How to start one rank.
 *
 * @param program the place of the rank's program on the command line, from 0
 * @param command the program and its arguments; the program {@code java} stands for Casement's JVM
 * @param classes for a source program, the scratch subdirectory that holds its classes; otherwise empty
 * @param variables what to add to the host's environment
 * @param directory the absolute working directory
 * @param directoryRequired whether a host that lacks the directory fails, or else keeps its default one
 */
public record RankSpec(
        int rank,
        int program,
        List<String> command,
        String classes,
        Map<String, String> variables,
        String directory,
        boolean directoryRequired) {
    /** Neither an argument nor a variable can contain it. */
    private static final String SEPARATOR = "\0";

    /** Returns the same program as another rank. */
    public RankSpec forRank(int other) {
        return new RankSpec(other, program, command, classes, variables, directory, directoryRequired);
    }

    /** Returns the message that carries this to an agent. */
    public PmiLine toMessage() {
        List<String> namesAndValues = new ArrayList<>();
        variables.forEach((name, value) -> namesAndValues.addAll(List.of(name, value)));
        return PmiLine.of(Protocol.RANK)
                .with("rank", rank)
                .with("program", program)
                .withText("command", String.join(SEPARATOR, command))
                .with("classes", classes)
                .withText("variables", String.join(SEPARATOR, namesAndValues))
                .withText("directory", directory)
                .with("required", directoryRequired ? 1 : 0);
    }

    static RankSpec from(PmiLine message) {
        String[] namesAndValues = message.text("variables").split(SEPARATOR, -1);
        Map<String, String> variables = new LinkedHashMap<>();
        for (int i = 0; i + 1 < namesAndValues.length; i += 2) {
            variables.put(namesAndValues[i], namesAndValues[i + 1]);
        }
        return new RankSpec(
                message.number("rank"),
                message.number("program"),
                List.of(message.text("command").split(SEPARATOR, -1)),
                message.word("classes"),
                variables,
                message.text("directory"),
                message.number("required") == 1);
    }
}
