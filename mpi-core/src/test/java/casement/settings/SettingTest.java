package casement.settings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SettingTest {
    @Test
    void everyDefaultIsLegalAndCanonical() {
        assertThat(Setting.values())
                .allSatisfy(setting ->
                        assertThat(setting.validate(setting.defaultValue())).isEqualTo(setting.defaultValue()));
    }

    @ParameterizedTest
    @CsvSource({"OSC_VERBOSE, ' Yes', 1", "MPI_PARAM_CHECK, FALSE, 0", "MAX_TEAMS, +007, 7", "SHMEM, File, file"})
    void valuesMayBeTypedInSeveralWays(Setting setting, String typed, String canonical) {
        assertThat(setting.validate(typed)).isEqualTo(canonical);
    }

    @ParameterizedTest
    @CsvSource({"OSC_VERBOSE, maybe", "MAX_TEAMS, -1", "MAX_TEAMS, 2147483648", "SHMEM, auto|memfd"})
    void anIllegalValueIsNamedWithTheLegalOnes(Setting setting, String typed) {
        assertThatThrownBy(() -> setting.validate(typed))
                .hasMessageContainingAll(setting.key(), typed, setting.legalValues());
    }

    @Test
    void aPropertyGivesTheValue() {
        System.setProperty("casement.remote_home", "a, b,");
        try {
            assertThat(Setting.REMOTE_HOME.list()).containsExactly("a", "b");
        } finally {
            System.clearProperty("casement.remote_home");
        }
    }
}
