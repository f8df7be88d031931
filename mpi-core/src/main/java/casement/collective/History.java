package casement.collective;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.atomic.AtomicReferenceArray;

/**
 * The collective calls that this rank has made on one communicator. A digest of all of them stamps the messages of the
 * latest, so a message is accepted only from a rank that has made exactly the same calls. The last few are kept, to
 * explain a difference.
 *
 * <p>One thread at a time adds calls, without a lock. Any thread may read.
 */
final class History {
    private static final int KEPT = 16;

    /** One call, with the digest of the history up to and including it. Calls are numbered from 1. */
    record Entry(long number, long digest, Signature signature) {}

    private final AtomicLong length = new AtomicLong();
    private final AtomicLongArray digests = new AtomicLongArray(KEPT);
    private final AtomicReferenceArray<Signature> signatures = new AtomicReferenceArray<>(KEPT);
    private long digest;

    /** The communicator's id goes into every stamp, so that no other communicator's stamps are mistaken for these. */
    History(long id) {
        digest = mix(0, id);
    }

    /** Folds a value into a digest, such that a change of any bit changes the upper half. */
    static long mix(long digest, long value) {
        return (Long.rotateLeft(digest, 29) + value + 1) * 0x9E37_79B9_7F4A_7C15L;
    }

    /** Adds a call, and returns its number. */
    @SuppressWarnings("ReferenceEquality") // Only spares the collector's write barrier.
    long add(Signature signature, long signatureDigest) {
        long number = length.getPlain() + 1;
        int slot = (int) number & (KEPT - 1);
        digest = mix(digest, signatureDigest);
        digests.setRelease(slot, digest);
        if (signatures.getPlain(slot) != signature) {
            signatures.setRelease(slot, signature);
        }
        length.setRelease(number);
        return number;
    }

    /** The stamp for the messages of the latest call. For the thread that added it. */
    int stamp() {
        return (int) (digest >>> Integer.SIZE);
    }

    /** The number of the latest call. */
    long length() {
        return length.getAcquire();
    }

    /** The latest calls, oldest first. */
    List<Entry> recent() {
        List<Entry> entries = new ArrayList<>();
        long latest = length.getAcquire();
        for (long number = Math.max(1, latest - KEPT + 1); number <= latest; number++) {
            int slot = (int) number & (KEPT - 1);
            Entry entry = new Entry(number, digests.getAcquire(slot), signatures.getAcquire(slot));
            // The slot is reused as soon as the call before its next owner has been added.
            if (length.getAcquire() < number + KEPT - 1) {
                entries.add(entry);
            }
        }
        return entries;
    }
}
