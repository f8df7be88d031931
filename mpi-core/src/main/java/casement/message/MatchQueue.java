package casement.message;

import static casement.message.Messenger.ANY_SOURCE;
import static casement.message.Messenger.ANY_TAG;

import java.util.LinkedHashSet;
import java.util.SequencedSet;
import org.agrona.collections.Long2ObjectHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Posted receives, or unexpected messages, in the order in which they came. Finding the oldest match takes amortised
 * constant time.
 *
 * <p>The match is nearly always among the first few entries, so those are simply scanned. A search that has to go
 * further builds a hash index, which is kept up until the queue is next empty. Each entry thus enters each index at
 * most once.
 */
final class MatchQueue<T> {
    private static final int SCAN_LIMIT = 8;

    // A shape says which fields a key leaves out.
    private static final int EXACT = 0;
    private static final int WITHOUT_SOURCE = 1;
    private static final int WITHOUT_TAG = 2;
    private static final int SHAPES = 4;

    /** An item's place in a queue. The item keeps it, so that adding allocates nothing and removing needs no search. */
    static final class Entry<T> {
        private final T item;
        private int source;
        private int tag;
        private long order;
        private @Nullable Entry<T> older;
        private @Nullable Entry<T> newer;

        Entry(T item) {
            this.item = item;
        }
    }

    private @Nullable Entry<T> oldest;
    private @Nullable Entry<T> newest;
    private long added;
    private @Nullable Index<T> indexes;

    boolean isEmpty() {
        return oldest == null;
    }

    @Nullable T oldest() {
        return oldest == null ? null : oldest.item;
    }

    void add(Entry<T> entry, int source, int tag) {
        entry.source = source;
        entry.tag = tag;
        entry.order = added++;
        if (newest == null) {
            oldest = entry;
        } else {
            entry.older = newest;
            newest.newer = entry;
        }
        newest = entry;
        for (Index<T> index = indexes; index != null; index = index.next) {
            index.add(entry);
        }
    }

    void remove(Entry<T> entry) {
        Entry<T> older = entry.older;
        Entry<T> newer = entry.newer;
        if (older == null && newer == null) {
            oldest = null;
            newest = null;
            indexes = null;
            return;
        }
        if (older == null) {
            oldest = newer;
        } else {
            older.newer = newer;
        }
        if (newer == null) {
            newest = older;
        } else {
            newer.older = older;
        }
        entry.older = null;
        entry.newer = null;
        for (Index<T> index = indexes; index != null; index = index.next) {
            index.remove(entry);
        }
    }

    /** In a queue of receives, which may have wildcards: the oldest that takes this message. */
    @Nullable T findReceive(int source, int tag) {
        Entry<T> entry = oldest;
        for (int scanned = 0; entry != null && scanned < SCAN_LIMIT; scanned++, entry = entry.newer) {
            if (matches(entry.source, entry.tag, source, tag)) {
                return entry.item;
            }
        }
        return entry == null ? null : lookUpReceive(source, tag);
    }

    /** In a queue of messages: the oldest that this receive, which may have wildcards, takes. */
    @Nullable T findMessage(int source, int tag) {
        Entry<T> entry = oldest;
        for (int scanned = 0; entry != null && scanned < SCAN_LIMIT; scanned++, entry = entry.newer) {
            if (matches(source, tag, entry.source, entry.tag)) {
                return entry.item;
            }
        }
        return entry == null ? null : lookUpMessage(source, tag);
    }

    private @Nullable T lookUpReceive(int source, int tag) {
        Index<T> index = index(EXACT);
        Entry<T> best = null;
        for (int shape = 0; shape < SHAPES; shape++) {
            Entry<T> entry = index.oldest(key(shape, source, tag));
            if (entry != null && (best == null || entry.order < best.order)) {
                best = entry;
            }
        }
        return best == null ? null : best.item;
    }

    private @Nullable T lookUpMessage(int source, int tag) {
        int shape = (source == ANY_SOURCE ? WITHOUT_SOURCE : 0) | (tag == ANY_TAG ? WITHOUT_TAG : 0);
        Entry<T> entry = index(shape).oldest(key(shape, source, tag));
        return entry == null ? null : entry.item;
    }

    private Index<T> index(int shape) {
        for (Index<T> index = indexes; index != null; index = index.next) {
            if (index.shape == shape) {
                return index;
            }
        }
        Index<T> index = new Index<>(shape, indexes);
        for (Entry<T> entry = oldest; entry != null; entry = entry.newer) {
            index.add(entry);
        }
        indexes = index;
        return index;
    }

    private static boolean matches(int wantedSource, int wantedTag, int source, int tag) {
        return (wantedSource == source || wantedSource == ANY_SOURCE) && (wantedTag == tag || wantedTag == ANY_TAG);
    }

    private static long key(int shape, int source, int tag) {
        long high = (shape & WITHOUT_SOURCE) == 0 ? source : ANY_SOURCE;
        return high << Integer.SIZE | Integer.toUnsignedLong((shape & WITHOUT_TAG) == 0 ? tag : ANY_TAG);
    }

    /** The entries grouped by their key of one shape, oldest first. */
    private static final class Index<T> {
        final int shape;
        final @Nullable Index<T> next;
        private final Long2ObjectHashMap<SequencedSet<Entry<T>>> groups = new Long2ObjectHashMap<>();

        Index(int shape, @Nullable Index<T> next) {
            this.shape = shape;
            this.next = next;
        }

        void add(Entry<T> entry) {
            groups.computeIfAbsent(key(shape, entry.source, entry.tag), (long _) -> new LinkedHashSet<>(2)).add(entry);
        }

        void remove(Entry<T> entry) {
            long key = key(shape, entry.source, entry.tag);
            SequencedSet<Entry<T>> group = groups.get(key);
            if (group.remove(entry) && group.isEmpty()) {
                groups.remove(key);
            }
        }

        @Nullable Entry<T> oldest(long key) {
            SequencedSet<Entry<T>> group = groups.get(key);
            return group == null ? null : group.getFirst();
        }
    }
}
