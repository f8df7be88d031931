package casement.launcher.agent;

import static java.nio.charset.StandardCharsets.US_ASCII;

import casement.pmi.Host;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Collection;
import java.util.HexFormat;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * A shell process that outlives the agent just long enough to kill its ranks and remove its scratch directory. It acts
 * when its input closes, so it works even after {@code kill -9}. It also signals process groups, which Java cannot.
 */
final class Janitor implements AutoCloseable {
    private static final String SCRIPT =
            """
            trap '' HUP INT TERM
            while read -r order targets; do
              if [ "$order" = guard ]; then guarded=$targets; else kill -s "$order" -- $targets; fi
            done
            [ -z "$guarded" ] || kill -s KILL -- $guarded
            exec rm -rf -- "$1"
            """;

    private final Path scratch;
    private final Process shell;
    private final Set<Process> guarded = new LinkedHashSet<>();

    /** Makes the scratch directory. Only its owner can enter it, which keeps other users away from the PMI socket. */
    Janitor() throws IOException {
        String name = "casement-".concat(HexFormat.of().formatHex(Host.randomBytes(8)));
        scratch = Path.of(System.getProperty("java.io.tmpdir"), name).toAbsolutePath();
        ProcessBuilder builder = Processes.detached(List.of("/bin/sh", "-c", SCRIPT, "janitor", scratch.toString()));
        builder.environment().remove("guarded");
        shell = builder.redirectOutput(Redirect.DISCARD).redirectError(Redirect.DISCARD).start();
        try {
            Files.createDirectory(
                    scratch, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
        } catch (IOException e) {
            close();
            throw e;
        }
    }

    Path scratch() {
        return scratch;
    }

    synchronized void guard(Process rank) {
        guarded.add(rank);
        order("guard", guarded);
    }

    /** Kills what a rank that has exited left running, and forgets its id, which the system may now reuse. */
    synchronized void release(Process rank) {
        order("KILL", List.of(rank));
        guarded.remove(rank);
        order("guard", guarded);
    }

    synchronized void terminateAll() {
        order("TERM", guarded);
    }

    synchronized void killAll() {
        order("KILL", guarded);
    }

    /** Returns once the ranks have been killed and the directory is gone. */
    @Override
    public void close() {
        try {
            shell.getOutputStream().close();
            shell.waitFor();
        } catch (IOException alreadyGone) {
            killAll();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void order(String order, Collection<Process> ranks) {
        StringBuilder line = new StringBuilder(order);
        for (Process rank : ranks) {
            line.append(" -").append(rank.pid());
            if (rank.isAlive()) {
                line.append(' ').append(rank.pid()); // it may have no group of its own, or not yet
            }
        }
        try {
            shell.getOutputStream().write(line.append('\n').toString().getBytes(US_ASCII));
            shell.getOutputStream().flush();
        } catch (IOException shellKilled) {
            if (order.equals("KILL")) {
                ranks.forEach(rank -> rank.toHandle().destroyForcibly());
            }
        }
    }
}
