package casement.exposure;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.foreign.Arena;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** No test can start as many ranks as a window may have, so one thread plays them all. */
class LockWordTest {
    private final LockWord lock =
            new LockWord(new ControlBlock(Arena.ofAuto().allocate(ControlBlock.size(1, 0), Long.BYTES), 1));

    @Test
    void theMostReadersWaitForAWriterAndThenKeepTheNextOneOut() {
        assertThat(lock.request(true)).isEqualTo(LockWord.GRANTED);
        int[] claims = IntStream.generate(() -> lock.request(false)).limit(LockWord.MAX_RANKS).toArray();
        assertThat(IntStream.of(claims)).noneMatch(claim -> lock.poll(false, claim));
        lock.release(true);
        assertThat(IntStream.of(claims)).allMatch(claim -> lock.poll(false, claim));

        int writer = lock.request(true);
        for (int reader = 0; reader < claims.length; reader++) {
            assertThat(lock.poll(true, writer)).isFalse();
            lock.release(false);
        }
        assertThat(lock.poll(true, writer)).isTrue();
    }

    @Test
    void theMostWritersAreServedInTurnAsTheTicketsWrapAround() {
        for (int lap = 0; lap < 3; lap++) {
            assertThat(lock.request(true)).isEqualTo(LockWord.GRANTED);
            int[] claims = IntStream.generate(() -> lock.request(true)).limit(LockWord.MAX_RANKS - 1).toArray();
            for (int claim : claims) {
                assertThat(lock.poll(true, claim)).isFalse();
                lock.release(true);
                assertThat(lock.poll(true, claim)).isTrue();
            }
            lock.release(true);
        }
    }
}
