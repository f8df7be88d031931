package casement.shm.link;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import casement.shm.heap.Heaps;
import casement.shm.heap.SharedHeap;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiPredicate;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** The ranks of a node as threads, each with its own heap. */
@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class RendezvousTest {
    private static final int[] RANKS = {2, 5, 6, 9};

    private final List<SharedHeap> heaps = new ArrayList<>();

    @AfterEach
    void closeHeaps() throws IOException {
        for (SharedHeap heap : heaps) {
            heap.segment().close();
        }
    }

    @Test
    void ranksThatSeeEachOtherAreAllNeighbours() {
        assertThat(neighbours((_, _) -> true)).containsOnly(List.of(2, 5, 6, 9));
    }

    @Test
    void twoContainersOnOneNodeShareOnlyWithinEach() {
        assertThat(neighbours((viewer, owner) -> viewer % 2 == owner % 2))
                .containsExactly(List.of(2, 6), List.of(5, 9), List.of(2, 6), List.of(5, 9));
    }

    @Test
    void aRankThatSeesOthersButIsHiddenFromThemSharesWithNone() {
        assertThat(neighbours((_, owner) -> owner != 2))
                .containsExactly(List.of(2), List.of(5, 6, 9), List.of(5, 6, 9), List.of(5, 6, 9));
    }

    @Test
    void sharingStaysTransitiveWhenOnePairCannotSeeEachOther() {
        assertThat(neighbours((viewer, owner) -> viewer + owner != 2 + 5))
                .containsExactly(List.of(2), List.of(5), List.of(6, 9), List.of(6, 9));
    }

    @Test
    void anotherBuildIsRefusedByName() {
        Rendezvous own = join(2);
        String other = join(5).card().replace(Rendezvous.BUILD, "9.9");
        assertThatThrownBy(() -> own.meet(new String[] {own.card(), other, Rendezvous.NO_CARD, Rendezvous.NO_CARD}))
                .hasMessageContainingAll("rank 5 runs Casement 9.9", "rank 2 runs " + Rendezvous.BUILD);
    }

    private Rendezvous join(int rank) {
        heaps.add(Heaps.of(4 << 20));
        return new Rendezvous(heaps.getLast(), RANKS, rank);
    }

    /** Each rank's neighbours. To a viewer that cannot see an owner, the owner's path leads to the viewer's own heap. */
    private List<List<Integer>> neighbours(BiPredicate<Integer, Integer> sees) {
        List<Rendezvous> parts = Arrays.stream(RANKS).mapToObj(this::join).toList();
        List<CompletableFuture<Neighbour[]>> meetings = new ArrayList<>();
        for (int viewer = 0; viewer < RANKS.length; viewer++) {
            String[] cards = new String[RANKS.length];
            for (int owner = 0; owner < RANKS.length; owner++) {
                String card = parts.get(owner).card();
                cards[owner] = sees.test(RANKS[viewer], RANKS[owner]) ? card : card.replace(path(owner), path(viewer));
            }
            Rendezvous part = parts.get(viewer);
            meetings.add(CompletableFuture.supplyAsync(() -> part.meet(cards), Thread.ofPlatform()::start));
        }
        return meetings.stream()
                .map(meeting -> Arrays.stream(meeting.join()).filter(Objects::nonNull).map(Neighbour::rank).toList())
                .toList();
    }

    private String path(int slot) {
        return heaps.get(slot).segment().descriptor().path();
    }
}
