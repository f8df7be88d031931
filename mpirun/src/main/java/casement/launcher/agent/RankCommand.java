package casement.launcher.agent;

import casement.pmi.Bootstrap;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Turns a {@link RankSpec} into a process's command line, directory and environment on this host. */
record RankCommand(Path scratch, Path socket, int jobSize, int ranksOnHost, @Nullable Cores binding) {
    /** Prepares the host's {@code index}th rank. */
    ProcessBuilder prepare(RankSpec spec, int index) throws IOException {
        Path directory = directoryOf(spec);
        List<String> command = new ArrayList<>(binding == null ? List.of() : binding.bind(index));
        String program = spec.command().getFirst();
        if (program.equals("java")) {
            command.addAll(Installation.javaCommand());
        } else {
            Path found = Installation.findProgram(program, directory, variable(spec, "PATH"));
            if (found == null) {
                throw new LaunchException(
                        LaunchException.NOT_FOUND,
                        "cannot find an executable program "
                                + program
                                + "; a Java program is given as FILE.java, java -cp PATH CLASS or java -jar FILE");
            }
            command.add(found.toString());
        }
        if (!spec.classes().isEmpty()) {
            command.addAll(Installation.classPathOption(scratch.resolve(spec.classes()), variable(spec, "CLASSPATH")));
        }
        command.addAll(spec.command().subList(1, spec.command().size()));

        ProcessBuilder builder = Processes.detached(command).directory(directory.toFile());
        Map<String, String> environment = builder.environment();
        environment.put(Installation.JDK_VARIABLE, Installation.jdk());
        environment.put("PWD", directory.toString());
        environment.putAll(spec.variables());
        environment.put(Bootstrap.SOCKET_VARIABLE, socket.toString());
        environment.put(Bootstrap.PROCESSORS_VARIABLE, Integer.toString(Runtime.getRuntime().availableProcessors()));
        // Users' wrapper scripts read either Hydra's names or Open MPI's.
        put(environment, "PMI_RANK", "OMPI_COMM_WORLD_RANK", spec.rank());
        put(environment, "PMI_SIZE", "OMPI_COMM_WORLD_SIZE", jobSize);
        put(environment, "MPI_LOCALRANKID", "OMPI_COMM_WORLD_LOCAL_RANK", index);
        put(environment, "MPI_LOCALNRANKS", "OMPI_COMM_WORLD_LOCAL_SIZE", ranksOnHost);
        return builder;
    }

    private static Path directoryOf(RankSpec spec) {
        Path directory = Path.of(spec.directory());
        if (Files.isDirectory(directory)) {
            return directory;
        }
        if (spec.directoryRequired()) {
            throw LaunchException.usage("the working directory " + directory + " does not exist");
        }
        return Path.of("").toAbsolutePath();
    }

    private static @Nullable String variable(RankSpec spec, String name) {
        String value = spec.variables().get(name);
        return value != null ? value : System.getenv(name);
    }

    private static void put(Map<String, String> environment, String hydraName, String openMpiName, int value) {
        environment.put(hydraName, Integer.toString(value));
        environment.put(openMpiName, Integer.toString(value));
    }
}
