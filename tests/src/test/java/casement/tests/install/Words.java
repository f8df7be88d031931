package casement.tests.install;

import static org.assertj.core.api.Assertions.assertThat;

import casement.tests.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** An input for the WordCount example, by which these tests know that an installation works. */
final class Words {
    private Words() {}

    static String write(Path directory) throws IOException {
        return Files.writeString(directory.resolve("words.txt"), "pane sash pane\nPane sash\n").toString();
    }

    static void assertCounted(Run run) {
        assertThat(run.succeeded().out()).containsPattern("3\\s+pane|pane\\s+3").containsPattern("2\\s+sash|sash\\s+2");
        assertThat(run.err()).isEmpty();
    }
}
