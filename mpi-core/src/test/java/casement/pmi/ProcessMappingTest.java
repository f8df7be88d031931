package casement.pmi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import casement.error.MpiError;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ProcessMappingTest {
    @Test
    void blocksRepeatUntilEveryRankIsPlaced() {
        assertThat(ProcessMapping.parse("(vector,(0,2,2),(2,1,1))", 8)).containsExactly(0, 0, 1, 1, 2, 0, 0, 1);
    }

    @Test
    void aRegularPlacementIsOneBlock() {
        assertThat(ProcessMapping.format(new int[] {0, 0, 1, 1, 2, 2})).isEqualTo("(vector,(0,3,2))");
    }

    @Property(tries = 200, seed = "1")
    void anyPlacementSurvivesTheNotation(@ForAll @Size(min = 1, max = 20) List<@IntRange(max = 3) Integer> labels) {
        int[] nodes = ProcessMapping.number(labels.toArray());

        assertThat(ProcessMapping.parse(ProcessMapping.format(nodes), nodes.length)).isEqualTo(nodes);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "(vector)", "(vector,(0,1))", "(vector,(0,0,1))", "(vector,(0,x,1))", "(list,(0,1,1))"})
    void aMalformedMappingIsAnError(String text) {
        assertThatThrownBy(() -> ProcessMapping.parse(text, 2)).isInstanceOf(MpiError.class);
    }
}
