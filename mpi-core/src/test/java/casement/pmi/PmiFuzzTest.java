package casement.pmi;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import casement.error.MpiError;
import com.code_intelligence.jazzer.junit.FuzzTest;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.stream.Stream;
import org.junit.jupiter.params.provider.MethodSource;

/** Replays the seeds and saved inputs. With {@code JAZZER_FUZZ=1} in the environment, it searches for new ones. */
class PmiFuzzTest {
    private static final int RANKS = 13;

    static Stream<byte[]> seeds() {
        return Stream.of(
                        "cmd=get_result rc=0 msg=success value=(vector,(0,2,4),(2,1,1))\n",
                        "cmd=get_result rc=-1 msg=key not found\ncmd=barrier_out\n",
                        "cmd=put value=aMOpbGxv\r\n\n=\ncut short",
                        "value=(vector,(2147483647,2147483647,2147483647))\n")
                .map(text -> text.getBytes(UTF_8));
    }

    /** Any bytes give lines, whose fields have a value or raise an error, and which survive being sent on. */
    @MethodSource("seeds")
    @FuzzTest(maxDuration = "30s")
    void readsAnyBytes(byte[] input) throws IOException {
        Wire wire = new Playback(input);
        for (PmiLine line = wire.receive(); line != null; line = wire.receive()) {
            assertThat(new Playback(line.toBytes()).receive().toBytes()).isEqualTo(line.toBytes());
            PmiLine message = line;
            mayRefuse(() -> message.number("rc"));
            mayRefuse(() -> message.text("value"));
            mayRefuse(() -> {
                int[] nodes = ProcessMapping.parse(message.word("value"), RANKS);
                assertThat(Arrays.stream(nodes)).hasSize(RANKS).allMatch(node -> node >= 0 && node < RANKS);
                assertThat(ProcessMapping.parse(ProcessMapping.format(nodes), RANKS)).isEqualTo(nodes);
            });
        }
    }

    private static void mayRefuse(Runnable read) {
        try {
            read.run();
        } catch (MpiError refused) {
            assertThat(refused).hasMessageContaining("launcher");
        }
    }

    /** Gives its bytes a few at a time. */
    private static final class Playback extends Wire {
        private final ByteBuffer rest;

        Playback(byte[] input) {
            rest = ByteBuffer.wrap(input);
        }

        @Override
        protected boolean read(ByteBuffer into) {
            int count = Math.min(rest.remaining(), 7);
            into.put(rest.array(), rest.position(), count);
            rest.position(rest.position() + count);
            return count > 0;
        }

        @Override
        protected void write(byte[] bytes) {
            throw new AssertionError("reading sends nothing");
        }

        @Override
        public void close() {}
    }
}
