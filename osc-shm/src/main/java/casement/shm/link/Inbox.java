package casement.shm.link;

import casement.link.Frame;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Polls the rings that lead to this rank, at a cost that depends on the busy ones only. Not thread-safe. */
final class Inbox {
    /** A ring that stays empty for between this many polls and twice as many is no longer watched. */
    static final int POLLS_PER_SWEEP = 4096;

    /** Says where a neighbour's frames go. Asked once per neighbour, when its first frame arrives. */
    interface Destinations {
        Consumer<Frame> of(int rank);
    }

    private static final class Source {
        final RingReader reader;
        boolean watched;
        boolean busySinceSweep;

        Source(RingReader reader) {
            this.reader = reader;
        }
    }

    private final Mailbox mailbox;
    private final @Nullable Neighbour[] neighboursBySlot;
    private final int ringBytes;
    private final Destinations destinations;
    private final @Nullable Source[] sourcesBySlot;
    private final Source[] watched;
    private int watchedCount;
    private int pollsUntilSweep = POLLS_PER_SWEEP;

    Inbox(Mailbox mailbox, @Nullable Neighbour[] neighboursBySlot, int ringCapacity, Destinations destinations) {
        this.mailbox = mailbox;
        this.neighboursBySlot = neighboursBySlot;
        ringBytes = Ring.bytes(ringCapacity);
        this.destinations = destinations;
        sourcesBySlot = new Source[neighboursBySlot.length];
        watched = new Source[neighboursBySlot.length];
    }

    /** Delivers at most one record from each ring, and returns 0 if all were empty. */
    int poll() {
        for (int word = 0; word < mailbox.knockWords(); word++) {
            for (long knocks = mailbox.takeKnocks(word); knocks != 0; knocks &= knocks - 1) {
                watch(word * Long.SIZE + Long.numberOfTrailingZeros(knocks));
            }
        }
        if (--pollsUntilSweep == 0) {
            sweep();
        }
        int work = 0;
        for (int i = 0; i < watchedCount; i++) {
            Source source = watched[i];
            if (source.reader.poll()) {
                source.busySinceSweep = true;
                work++;
            }
        }
        return work;
    }

    /** The number of rings that a poll looks at. */
    int watchedRings() {
        return watchedCount;
    }

    private void watch(int slot) {
        Source source = sourcesBySlot[slot];
        if (source == null) {
            Neighbour sender = Objects.requireNonNull(neighboursBySlot[slot]);
            source =
                    new Source(
                            new RingReader(
                                    sender.heap().asSlice(mailbox.ringOffset(slot), ringBytes),
                                    destinations.of(sender.rank())));
            sourcesBySlot[slot] = source;
        }
        source.busySinceSweep = true;
        if (!source.watched) {
            source.watched = true;
            source.reader.setWatched(true);
            watched[watchedCount++] = source;
        }
    }

    private void sweep() {
        pollsUntilSweep = POLLS_PER_SWEEP;
        for (int i = watchedCount - 1; i >= 0; i--) {
            Source source = watched[i];
            if (source.busySinceSweep) {
                source.busySinceSweep = false;
            } else if (stopWatching(source.reader)) {
                source.watched = false;
                watched[i] = watched[--watchedCount];
            }
        }
    }

    /** A record that was published just before the word changed has had no knock, so the ring stays watched. */
    private static boolean stopWatching(RingReader reader) {
        reader.setWatched(false);
        if (reader.hasInput()) {
            reader.setWatched(true);
            return false;
        }
        return true;
    }
}
