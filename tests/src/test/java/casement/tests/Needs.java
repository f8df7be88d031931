package casement.tests;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** Skips a test, with the reason, on a machine that lacks what it needs. */
public final class Needs {
    /** The search path with the directories of daemons and network tools. */
    public static final String PATH = System.getenv("PATH") + ":/usr/sbin:/sbin";

    private Needs() {}

    public static void programs(String... names) {
        for (String name : names) {
            assumeTrue(
                    Stream.of(PATH.split(":")).anyMatch(place -> Files.isExecutable(Path.of(place, name))),
                    "this test needs the program " + name);
        }
    }

    public static void namespaces() {
        programs("unshare");
        Run attempt = Run.command("unshare", "--net", "--pid", "--fork", "--mount-proc", "true");
        assumeTrue(attempt.status() == 0, "this test needs root, to make namespaces");
    }
}
