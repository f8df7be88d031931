package casement.shm.link;

import static org.assertj.core.api.Assertions.assertThat;

import casement.link.Frame;
import casement.link.Link;
import casement.memory.LibraryMemory;
import java.util.Arrays;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Links from many senders to one inbox, in one process. */
class LinkTest {
    private static final class Node {
        final Mailbox mailbox;
        final Link[] links;
        final Traffic[] traffic;
        final Inbox inbox;

        Node(int ranks, long seed) {
            int capacity = Ring.capacityFor(ranks);
            long offset = LibraryMemory.allocate(Mailbox.bytes(ranks)).offset();
            mailbox = new Mailbox(LibraryMemory.heap(), offset, ranks);
            Neighbour[] senders = new Neighbour[ranks];
            links = new Link[ranks];
            traffic = new Traffic[ranks];
            Arrays.setAll(senders, slot -> new Neighbour(slot, slot, LibraryMemory.heap(), mailbox));
            Arrays.setAll(
                    links,
                    slot ->
                            new RingLink(
                                    _ -> LibraryMemory.allocate(Ring.bytes(capacity)).memory(),
                                    capacity,
                                    slot,
                                    0,
                                    mailbox));
            Arrays.setAll(traffic, slot -> new Traffic(seed + slot, links[slot].maxFrame()));
            inbox = new Inbox(mailbox, senders, capacity, rank -> traffic[rank]);
        }

        void send(int slot) {
            assertThat(traffic[slot].trySend(links[slot])).isTrue();
            links[slot].flush();
        }

        /** Stops at the first idle poll, as a rank does before it sleeps. */
        void drain() {
            int work;
            do {
                work = inbox.poll();
            } while (work > 0);
        }

        void idle() {
            for (int i = 0; i < 3 * Inbox.POLLS_PER_SWEEP; i++) {
                assertThat(inbox.poll()).isZero();
            }
        }
    }

    @Property(tries = 30, seed = "1")
    void framesArriveWholeAndInOrderThroughFullRingsAndDroppedClaims(@ForAll long seed, @ForAll boolean smallRing) {
        Node node = new Node(smallRing ? 64 : 2, seed);
        Link link = node.links[1];
        Traffic traffic = node.traffic[1];
        Random random = new Random(seed);
        int refusals = 0;
        while (traffic.sent() < 3000) {
            switch (random.nextInt(30)) {
                case 0 -> link.flush();
                case 1 -> node.inbox.poll();
                case 2 -> scribbleWithoutCommit(link.claim(1 + random.nextInt(random.nextBoolean() ? 100 : 8000)));
                default -> {
                    if (!traffic.trySend(link)) {
                        refusals++;
                        link.flush();
                        node.drain();
                        assertThat(traffic.received()).isEqualTo(traffic.sent());
                        node.send(1);
                    }
                }
            }
        }
        link.flush();
        node.drain();
        assertThat(traffic.received()).isEqualTo(traffic.sent());
        assertThat(refusals).isPositive();
    }

    @Test
    void everyNodeSizeCarriesTheFramesThatLinksPromise() {
        for (int ranks = 1; ranks < 1000; ranks++) {
            assertThat(Ring.maxFrame(Ring.capacityFor(ranks))).isGreaterThanOrEqualTo(Link.MIN_MAX_FRAME);
        }
    }

    @Test
    void onlyBusyRingsArePolledAndAnIdleOneIsFoundAgain() {
        Node node = new Node(130, 0);
        int[] talkers = {0, 63, 64, 129};
        for (int round = 1; round <= 2; round++) {
            assertThat(node.inbox.watchedRings()).isZero();
            Arrays.stream(talkers).forEach(node::send);
            node.drain();
            for (int slot : talkers) {
                assertThat(node.traffic[slot].received()).isEqualTo(round);
            }
            assertThat(node.inbox.watchedRings()).isEqualTo(talkers.length);
            node.idle();
        }
    }

    /** The sender waits for each frame to arrive, so a lost knock or ring leaves both asleep until the timeout. */
    @Test
    @Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void aReceiverThatKeepsFallingAsleepMissesNoFrame() {
        int frames = 3000;
        Node node = new Node(2, 0);
        Traffic traffic = node.traffic[1];
        CompletableFuture<Void> receiver =
                CompletableFuture.runAsync(() -> {
                    Random random = new Random(1);
                    while (traffic.received() < frames) {
                        int patience = random.nextInt(20) == 0 ? random.nextInt(3 * Inbox.POLLS_PER_SWEEP) : 0;
                        for (int i = 0; i < patience; i++) {
                            node.inbox.poll();
                        }
                        node.mailbox.doorbell().arm();
                        if (node.inbox.poll() == 0 && traffic.received() < frames) {
                            node.mailbox.doorbell().await(Long.MAX_VALUE);
                        }
                    }
                });
        Random random = new Random(2);
        while (traffic.sent() < frames && !receiver.isDone()) {
            for (int pause = random.nextInt(1 << random.nextInt(14)); pause > 0; pause--) {
                Thread.onSpinWait();
            }
            node.send(1);
            while (traffic.received() < traffic.sent() && !receiver.isDone()) {
                Thread.yield();
            }
        }
        receiver.join();
        assertThat(traffic.received()).isEqualTo(frames);
    }

    @Test
    @Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void aStreamBetweenTwoThreadsArrivesIntact() {
        int frames = 50_000;
        Node node = new Node(64, 0);
        Traffic traffic = node.traffic[1];
        CompletableFuture<Void> receiver =
                CompletableFuture.runAsync(() -> {
                    while (traffic.received() < frames) {
                        if (node.inbox.poll() == 0) {
                            Thread.yield();
                        }
                    }
                });
        while (traffic.sent() < frames && !receiver.isDone()) {
            if (!traffic.trySend(node.links[1])) {
                Thread.yield();
            }
        }
        node.links[1].flush();
        receiver.join();
        assertThat(traffic.received()).isEqualTo(frames);
    }

    private static void scribbleWithoutCommit(Frame frame) {
        if (frame != null) {
            frame.memory().asSlice(frame.offset(0, frame.length()), frame.length()).fill((byte) 0x55);
        }
    }
}
