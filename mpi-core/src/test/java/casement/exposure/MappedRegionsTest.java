package casement.exposure;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import casement.memory.Span;
import java.lang.foreign.Arena;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class MappedRegionsTest {
    @Test
    @Timeout(value = 10, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void aDisplacementWithoutABaseIsRefusedWithoutUsingALane() {
        Arena arena = Arena.ofAuto();
        ControlBlock control = new ControlBlock(arena.allocate(ControlBlock.size(1, 1), ControlBlock.LINE_PAIR), 1);
        Span heap = new Span(arena.allocate(64, 64));
        MappedRegions regions = new MappedRegions(0, control, 0);
        // Stands for the access of another thread that shares this thread's lane.
        regions.begin(1L << 32);
        byte[] announced = control.segment().toArray(JAVA_BYTE);

        assertThatThrownBy(() -> regions.enter(heap, 8, 8)).hasMessageContaining("no region");

        assertThat(control.segment().toArray(JAVA_BYTE)).isEqualTo(announced);
    }
}
