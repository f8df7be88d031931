package casement.tcp;

import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static org.assertj.core.api.Assertions.assertThat;

import casement.error.ErrorClass;
import casement.error.MpiError;
import casement.link.Channel;
import casement.link.Frame;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** Frames and payloads between real engines over loopback. Receivers are served by their watchers alone. */
class TransferTest extends RanksFixture {
    private static final int BEYOND_SOCKET_BUFFERS = 48 << 20;

    @Test
    void keepsOrderWhenBothEndsDialAtOnce() throws Exception {
        try (var threads = Executors.newFixedThreadPool(2)) {
            for (int round = 0; round < 25; round++) {
                List<LocalRank> job = job(2);
                CyclicBarrier start = new CyclicBarrier(2);
                var senders =
                        IntStream.range(0, 2)
                                .mapToObj(rank ->
                                        threads.submit(() -> {
                                            start.await();
                                            LongStream.range(0, 50).forEach(i -> job.get(rank).send(1 - rank, i));
                                            return rank;
                                        }))
                                .toList();
                for (var sender : senders) {
                    LocalRank receiver = job.get(1 - sender.get());
                    receiver.awaitReceived(50);
                    assertThat(receiver.failures).isEmpty();
                    assertThat(receiver.received).containsExactlyElementsOf(numbers(50));
                }
                shutDown();
            }
        }
    }

    @Test
    void servesMorePeersThanItPollsDirectly() {
        List<LocalRank> job = job(6);
        for (long round = 0; round < 100; round++) {
            for (LocalRank sender : job) {
                for (int peer = 0; peer < job.size(); peer++) {
                    sender.send(peer, round * job.size() + sender.engine.rank());
                }
            }
        }
        for (LocalRank rank : job) {
            rank.awaitReceived(600);
            assertThat(rank.received.stream().sorted()).containsExactlyElementsOf(numbers(600));
        }
    }

    @Test
    void servesALinkThatWasBusyAfterItsRankHasLeft() {
        List<LocalRank> job = job(2);
        job.get(0).send(1, 0);
        job.get(1).awaitReceived(1);
        job.get(1)
                .run(() -> {
                    for (int i = 1; i <= 200; i++) {
                        job.get(0).send(1, i);
                        while (job.get(1).received.size() <= i) {
                            job.get(1).engine.progress();
                        }
                    }
                });
        job.get(0).send(1, 201);
        job.get(1).awaitReceived(202);
        assertThat(job.get(1).received).containsExactlyElementsOf(numbers(202));
    }

    @Test
    void refusesClaimsWhileTheReceiverStallsAndThenLosesNothing() {
        List<LocalRank> job = connectedPair();
        LocalRank sender = job.get(0);
        int sent =
                job.get(1)
                        .locked(() ->
                                sender.locked(() -> {
                                    Channel channel = sender.engine.channel(1);
                                    int count = 0;
                                    for (Frame frame = channel.claim(4096);
                                            frame != null;
                                            frame = channel.claim(4096)) {
                                        frame.putByte(0, LocalRank.NUMBER).putLong(1, count++);
                                        channel.commit();
                                        assertThat(count * 4096L).isLessThan(BEYOND_SOCKET_BUFFERS);
                                    }
                                    return count;
                                }));
        job.get(1).awaitReceived(sent);
        assertThat(job.get(1).received).containsExactlyElementsOf(numbers(sent));
    }

    @Test
    void deliversEverythingThatWasCommittedBeforeShutdown() {
        List<LocalRank> job = job(2);
        job.get(1).expectDepartures();
        LongStream.range(0, 1000).forEach(i -> job.get(0).send(1, i));
        job.get(0).close();
        job.get(1).awaitReceived(1000);
        assertThat(job.get(1).received).containsExactlyElementsOf(numbers(1000));
        assertThat(job.get(1).failures).isEmpty();
    }

    @Test
    void comesToRestWhenADepartingPeersSentinelClosesBeforeItsLink() {
        List<LocalRank> job = job(2);
        job.getFirst().send(1, 7);
        job.getLast().awaitReceived(1);
        job.forEach(LocalRank::expectDepartures);

        LocalRank remaining = job.getFirst();
        remaining.loseSentinel(1);
        job.getLast().close();

        // More passes than lie between two looks at the selector.
        Await.until(
                "the closed link is no longer news",
                () -> IntStream.range(0, 200).allMatch(_ -> remaining.locked(remaining.engine::progress) == 0));
        assertThat(remaining.failures).isEmpty();
    }

    @Test
    void movesArraysOfAnyType() throws Exception {
        List<LocalRank> job = job(2);
        long[] source = new Random(1).longs(1 << 20).toArray();
        long[] destination = new long[source.length];
        var arrival = job.get(1).expectBulk(MemorySegment.ofArray(destination));
        assertThat(job.get(0).sendBulk(1, MemorySegment.ofArray(source)).get()).isEmpty();
        assertThat(arrival.get()).isEmpty();
        assertThat(destination).isEqualTo(source);
    }

    @Test
    void movesAPayloadOfMoreThanTwoGibibytes() throws Exception {
        List<LocalRank> job = job(2);
        try (Arena arena = Arena.ofShared()) {
            // The ranges overlap to save memory. Each byte is overwritten only after it has been sent.
            long length = (2L << 30) + 12_345;
            int shift = 4096;
            MemorySegment memory = arena.allocate(length + shift);
            long[] marks = LongStream.iterate(length - Long.BYTES, at -> at > 0, at -> at - 1_000_003).toArray();
            for (long at : marks) {
                memory.set(JAVA_LONG_UNALIGNED, shift + at, at);
            }
            var arrival = job.get(1).expectBulk(memory);
            assertThat(job.get(0).sendBulk(1, memory.asSlice(shift)).get()).isEmpty();
            assertThat(arrival.get()).isEmpty();
            assertThat(LongStream.of(marks).map(at -> memory.get(JAVA_LONG_UNALIGNED, at)).toArray()).isEqualTo(marks);
        }
    }

    @Test
    void tellsBothEndsWhenTheSourceIsFreedInMidTransfer() throws Exception {
        List<LocalRank> job = connectedPair();
        @SuppressWarnings("MustBeClosedChecker") // closing it is a step of the test
        Arena arena = Arena.ofShared();
        var arrival = job.get(1).expectBulk(MemorySegment.ofArray(new byte[BEYOND_SOCKET_BUFFERS]));
        var departure =
                job.get(1)
                        .locked(() -> {
                            var sending = job.get(0).sendBulk(1, arena.allocate(BEYOND_SOCKET_BUFFERS));
                            job.get(0).run(arena::close);
                            return sending;
                        });
        assertThat(departure.get().map(MpiError::errorClass)).contains(ErrorClass.BUFFER);
        assertThat(arrival.get().orElseThrow()).hasMessageContaining("sender's memory was freed");
        assertLinkWorks(job);
    }

    @Test
    void tellsTheReceiverWhenTheDestinationIsFreedInMidTransfer() throws Exception {
        List<LocalRank> job = connectedPair();
        @SuppressWarnings("MustBeClosedChecker") // closing it is a step of the test
        Arena arena = Arena.ofShared();
        MemorySegment destination = arena.allocate(BEYOND_SOCKET_BUFFERS);
        var arrival = job.get(1).expectBulk(destination);
        MemorySegment source = Arena.ofAuto().allocate(BEYOND_SOCKET_BUFFERS).fill((byte) 1);
        var departure =
                job.get(1)
                        .locked(() -> {
                            var sending = job.get(0).sendBulk(1, source);
                            job.get(0)
                                    .run(() -> {
                                        while (destination.get(JAVA_LONG_UNALIGNED, 0) == 0) {
                                            job.get(1).engine.progress();
                                        }
                                        arena.close();
                                    });
                            return sending;
                        });
        assertThat(departure.get()).isEmpty();
        assertThat(arrival.get().map(MpiError::errorClass)).contains(ErrorClass.BUFFER);
        assertLinkWorks(job);
    }

    @Test
    void reportsAPeerThatGoesAway() {
        List<LocalRank> job = connectedPair();
        job.get(1).close();
        assertThat(job.get(0).awaitFailure()).startsWith("lost the connection to rank 1 (127.0.0.1 port ");
    }

    private List<LocalRank> connectedPair() {
        List<LocalRank> job = job(2);
        assertLinkWorks(job);
        return job;
    }

    private static void assertLinkWorks(List<LocalRank> job) {
        job.get(0).send(1, 7);
        job.get(1).awaitReceived(1);
        assertThat(job.get(1).received.poll()).isEqualTo(7);
    }

    private static List<Long> numbers(int count) {
        return LongStream.range(0, count).boxed().toList();
    }
}
