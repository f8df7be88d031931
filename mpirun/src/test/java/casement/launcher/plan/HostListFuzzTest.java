package casement.launcher.plan;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import casement.launcher.agent.LaunchException;
import com.code_intelligence.jazzer.junit.FuzzTest;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.params.provider.MethodSource;

/** Replays the seeds and saved inputs. With {@code JAZZER_FUZZ=1} in the environment, it searches for new ones. */
class HostListFuzzTest {
    static Stream<byte[]> seeds() {
        return Stream.of(
                        "a slots=2 max_slots=4 # first\r\nme@b:3\n\n[fd77::1%eth0]:2 user=you binding=x\n",
                        "\uFEFFfe80::1 cpu = 999999999", "a:2,b,c:1", "-oProxyCommand=x", " =\u001b[2J", "a\u009b2J")
                .map(text -> text.getBytes(UTF_8));
    }

    /** Any text gives hosts that are safe to hand to ssh, or one short line that says what is wrong. */
    @MethodSource("seeds")
    @FuzzTest(maxDuration = "30s")
    void readsAnyText(byte[] input) {
        String text = new String(input, UTF_8);
        check(() -> HostList.fromText(text, "hosts", _ -> {}));
        check(() -> HostList.fromOptions(List.of(text), _ -> {}));
    }

    private static void check(Supplier<List<HostSlots>> read) {
        try {
            assertThat(read.get())
                    .isNotEmpty()
                    .allSatisfy(host -> {
                        assertThat(host.name()).matches("[\\w:.][\\w:.%-]*");
                        assertThat(host.user()).matches("(\\w[\\w.$-]*)?");
                        assertThat(host.slots()).isBetween(1, host.maxSlots());
                    });
        } catch (LaunchException refused) {
            assertThat(refused.getMessage()).hasSizeLessThan(200).doesNotContainPattern("\\p{Cc}");
        }
    }
}
