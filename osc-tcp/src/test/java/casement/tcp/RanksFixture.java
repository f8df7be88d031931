package casement.tcp;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;

/** Makes ranks for a test, and shuts them down after it. */
@ExtendWith(NoLeaks.class)
@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
abstract class RanksFixture {
    private final List<LocalRank> ranks = new ArrayList<>();

    /** Returns ranks 0 to {@code size - 1}, which know each other's addresses. */
    List<LocalRank> job(int size) {
        List<LocalRank> job = new ArrayList<>();
        for (int rank = 0; rank < size; rank++) {
            job.add(keep(new LocalRank(rank)));
        }
        for (LocalRank rank : job) {
            job.forEach(peer -> rank.looksFor(peer.engine.rank(), peer.endpoint));
        }
        return job;
    }

    LocalRank keep(LocalRank rank) {
        ranks.add(rank);
        return rank;
    }

    @AfterEach
    void shutDown() {
        ranks.forEach(LocalRank::close);
        ranks.clear();
    }
}
