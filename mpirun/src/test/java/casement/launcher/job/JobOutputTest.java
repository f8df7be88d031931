package casement.launcher.job;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import org.junit.jupiter.api.Test;

class JobOutputTest {
    private final ByteArrayOutputStream out = new ByteArrayOutputStream();
    private final ByteArrayOutputStream err = new ByteArrayOutputStream();
    private final JobOutput output = new JobOutput(new Terminal(out, err, false), false);

    @Test
    void oneRanksBytesPassUnchanged() {
        byte[] data = {0, (byte) 0xFF, '\r', '\n', (byte) 0x80};
        output.add(0, 1, data);
        output.finish(false, null);

        assertThat(out.toByteArray()).isEqualTo(data);
    }

    @Test
    void anEndlessLineIsNotHoarded() {
        output.add(0, 1, new byte[LineMerger.MAX_LINE_BYTES + 1]);

        assertThat(out.size()).isEqualTo(LineMerger.MAX_LINE_BYTES + 1);
    }

    @Test
    void aFailedStartKeepsEachDifferentErrorOnce() {
        error(0, "no cl");
        error(1, "no class\n");
        error(2, "no class\n");
        error(3, "no memory\n");
        output.finish(true, "failed");

        assertThat(err.toString(UTF_8)).isEqualTo("no class\nno memory\nmpirun: failed\n");
    }

    @Test
    void repeatsAreKeptFromRanksThatHaveJoined() {
        error(0, "note\n");
        output.joined(0);
        output.joined(1);
        error(1, "note\n");
        output.finish(true, null);

        assertThat(err.toString(UTF_8)).isEqualTo("note\nnote\n");
    }

    private void error(int rank, String text) {
        output.add(rank, 2, text.getBytes(UTF_8));
    }
}
