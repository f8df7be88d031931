package casement.memory;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import casement.error.MpiError;
import java.util.concurrent.atomic.AtomicLong;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class MemoryBudgetTest {
    private static final long MIB = 1 << 20;

    @Test
    void refusesWithBothAmountsBeforeAnythingIsTaken() {
        MemoryBudget budget = new MemoryBudget(() -> 1000 * MIB);
        assertThatThrownBy(() -> budget.admit(990 * MIB, 990 * MIB))
                .isInstanceOf(MpiError.class)
                .hasMessageContainingAll(990 * MIB + " bytes", 936 * MIB + " bytes");
        assertThat(budget.admit(900 * MIB, 900 * MIB)).isPositive();
    }

    @Test
    void asksTheSystemRarelyForSmallAllocations() {
        AtomicLong questions = new AtomicLong();
        MemoryBudget budget =
                new MemoryBudget(() -> {
                    questions.incrementAndGet();
                    return 16_384 * MIB;
                });
        for (int i = 0; i < 4096; i++) {
            assertThat(budget.admit(65_536, 65_536)).isEqualTo(65_536);
        }
        assertThat(questions.get()).isBetween(1L, 8L);
    }

    @Test
    void onlySmallBlocksMayUseTheReserveAndNotAllOfIt() {
        AtomicLong available = new AtomicLong(40 * MIB);
        MemoryBudget budget = new MemoryBudget(available::get);
        assertThatThrownBy(() -> budget.admit(4 * MIB, 4 * MIB)).isInstanceOf(MpiError.class);
        assertThat(budget.admit(300_000, 300_000)).isEqualTo(300_000);
        available.set(16 * MIB);
        assertThatThrownBy(() -> budget.admit(300_000, 300_000)).isInstanceOf(MpiError.class);
    }

    /** The worst order: in each round every rank asks before any of them takes its step. */
    @Property(tries = 200, seed = "1")
    void ranksThatGrowTogetherNeverExhaustTheMachine(
            @ForAll @IntRange(min = 2, max = 32) int ranks,
            @ForAll @IntRange(min = 256, max = 1 << 20) int machineMib,
            @ForAll @IntRange(min = 1, max = 100) int percentEach) {
        AtomicLong available = new AtomicLong(machineMib * MIB);
        long wanted = available.get() / 100 * percentEach;
        MemoryBudget[] budgets = new MemoryBudget[ranks];
        long[] remaining = new long[ranks];
        for (int rank = 0; rank < ranks; rank++) {
            budgets[rank] = new MemoryBudget(available::get);
            remaining[rank] = wanted;
        }
        int refused = 0;
        for (long taken = -1; taken != 0; available.addAndGet(-taken)) {
            assertThat(available.get()).isNotNegative();
            taken = 0;
            for (int rank = 0; rank < ranks; rank++) {
                try {
                    long step = budgets[rank].admit(remaining[rank], wanted);
                    remaining[rank] -= step;
                    taken += step;
                } catch (MpiError noMemory) {
                    remaining[rank] = 0;
                    refused++;
                }
            }
        }
        if (ranks * wanted < machineMib * MIB / 2) {
            assertThat(refused).isZero();
        }
    }
}
