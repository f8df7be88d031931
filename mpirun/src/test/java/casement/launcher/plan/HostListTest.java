package casement.launcher.plan;

import static casement.launcher.plan.HostSlots.UNLIMITED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import casement.launcher.agent.LaunchException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HostListTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "a slots=2\nb slots=1\n",
                "a:2\nb",
                "\uFEFFA:2\r\n\r\nB\r\n",
                "# hosts\r\ta\tSLOTS = 2 # the big one\r  \rb#\r",
                "a\u00A0cpu=2\nb count=1 binding=user:0"
            })
    void untidyFilesReadLikeCleanOnes(String text) {
        assertThat(read(text)).containsExactly(new HostSlots("a", 2), new HostSlots("b", 1));
    }

    @Test
    void readsUsersLimitsAndAddresses() {
        assertThat(read("Ann@a max-slots=4\nb:2 user=Bo max_slots=3\nfd00::1\n[fd00::2]:2\n10.0.0.1:3"))
                .containsExactly(
                        new HostSlots("a", "Ann", 4, 4),
                        new HostSlots("b", "Bo", 2, 3),
                        new HostSlots("fd00::1", "", 1, UNLIMITED),
                        new HostSlots("fd00::2", 2),
                        new HostSlots("10.0.0.1", 3));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "a slots=0",
                "a slots=two",
                "a slots=99999999999",
                "a slots",
                "a 4",
                "a:",
                "a:2 slots=3",
                "a slots=3 max_slots=2",
                "a,b",
                "-oProxyCommand=x",
                "a user=-x",
                "$(a)"
            })
    void aBadLineIsNamed(String line) {
        assertThatThrownBy(() -> read("good\n\n" + line))
                .isInstanceOf(LaunchException.class)
                .hasMessageStartingWith("hosts, line 3: ");
    }

    @Test
    void aFileWithoutHostsIsRefused() {
        assertThatThrownBy(() -> read("# none\n")).hasMessageContaining("names no host");
    }

    private static List<HostSlots> read(String text) {
        return HostList.fromText(text, "hosts", _ -> {});
    }
}
