package casement.group;

import casement.error.ErrorClass;
import java.util.Arrays;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * An immutable ordered set of world ranks. A member's index is its rank in the group. Evenly spaced members take
 * constant memory, however the set was made; two sets are equal if they have the same members in the same order.
 */
public final class RankSet {
    /** What {@link #indexOf} returns for a rank that is not a member. */
    public static final int ABSENT = -1;

    /** The set without members. */
    public static final RankSet EMPTY = new RankSet(0, 1, 0);

    private static final int SHOWN = 16;

    private final int first;
    private final int stride;
    private final int size;
    private final int @Nullable [] members;

    /** Each member's world rank in the high half and its index in the low half, ascending. */
    private final long @Nullable [] sorted;

    private RankSet(int first, int stride, int size) {
        this.first = first;
        this.stride = size > 1 ? stride : 1;
        this.size = size;
        this.members = null;
        this.sorted = null;
    }

    private RankSet(int[] members) {
        long[] keys = new long[members.length];
        for (int i = 0; i < keys.length; i++) {
            keys[i] = (long) members[i] << Integer.SIZE | i;
        }
        Arrays.sort(keys);
        if (keys[0] < 0) {
            throw ErrorClass.RANK.error("rank %d is negative", keys[0] >> Integer.SIZE);
        }
        for (int i = 1; i < keys.length; i++) {
            if (keys[i] >> Integer.SIZE == keys[i - 1] >> Integer.SIZE) {
                throw ErrorClass.RANK.error("world rank %d is named twice", keys[i] >> Integer.SIZE);
            }
        }
        this.first = 0;
        this.stride = 0;
        this.size = members.length;
        this.members = members;
        this.sorted = keys;
    }

    /** Returns the ranks from 0 to {@code size - 1}. */
    public static RankSet range(int size) {
        return strided(0, 1, size);
    }

    /** Returns {@code size} evenly spaced ranks, or raises {@code ERR_RANK} if they are not distinct valid ranks. */
    static RankSet strided(int first, int stride, int size) {
        if (size == 0) {
            return EMPTY;
        }
        requireProgression(first, stride, size, Integer.MAX_VALUE);
        return new RankSet(first, stride, size);
    }

    /** Returns these ranks in this order, or raises {@code ERR_RANK} if one is negative or repeated. */
    public static RankSet of(int... worldRanks) {
        int size = worldRanks.length;
        int stride = size > 1 ? worldRanks[1] - worldRanks[0] : 1;
        for (int i = 1; i < size; i++) {
            if (stride == 0 || worldRanks[i] - worldRanks[i - 1] != stride) {
                return new RankSet(worldRanks.clone());
            }
        }
        return size == 0 ? EMPTY : strided(worldRanks[0], stride, size);
    }

    /** Returns the number of members. */
    public int size() {
        return size;
    }

    /** Returns the member at an index, which the caller has checked. */
    public int worldRank(int index) {
        return members == null ? first + index * stride : members[index];
    }

    /** Returns the index of a member, or {@link #ABSENT}. */
    public int indexOf(int worldRank) {
        if (sorted != null) {
            int found = Arrays.binarySearch(sorted, (long) worldRank << Integer.SIZE);
            int at = found >= 0 ? found : -found - 1;
            return at < size && sorted[at] >> Integer.SIZE == worldRank ? (int) sorted[at] : ABSENT;
        }
        long distance = (long) worldRank - first;
        long index = stride == 1 ? distance : distance / stride;
        return index >= 0 && index < size && index * stride == distance ? (int) index : ABSENT;
    }

    /** Returns whether a world rank is a member. */
    public boolean contains(int worldRank) {
        return indexOf(worldRank) != ABSENT;
    }

    /** Returns whether every member of {@code other} is a member of this set. */
    public boolean containsAll(RankSet other) {
        for (int i = 0; i < other.size; i++) {
            if (!contains(other.worldRank(i))) {
                return false;
            }
        }
        return true;
    }

    /** Returns the members, in order. */
    public int[] toArray() {
        int[] ranks = new int[size];
        for (int i = 0; i < size; i++) {
            ranks[i] = worldRank(i);
        }
        return ranks;
    }

    /** Returns the members at these indices, in this order, or raises {@code ERR_RANK} for a bad or repeated index. */
    public RankSet select(int... indices) {
        int[] ranks = new int[indices.length];
        for (int i = 0; i < ranks.length; i++) {
            ranks[i] = worldRank(checkedIndex(indices[i]));
        }
        return of(ranks);
    }

    /** Returns the members at {@code count} evenly spaced indices, or raises {@code ERR_RANK}. */
    public RankSet selectStrided(int start, int step, int count) {
        if (count == 0) {
            return EMPTY;
        }
        requireProgression(start, step, count, size);
        if (members == null) {
            return new RankSet(worldRank(start), stride * step, count);
        }
        return select(new RankSet(start, step, count).toArray());
    }

    /** Returns the index, or raises {@code ERR_RANK} if no member has it. */
    public int checkedIndex(int index) {
        if (index < 0 || index >= size) {
            throw ErrorClass.RANK.error("rank %d is outside a group of %d", index, size);
        }
        return index;
    }

    /** Returns the members of this set, then those of {@code other} that it lacks. */
    public RankSet union(RankSet other) {
        RankSet added = other.difference(this);
        int[] ranks = Arrays.copyOf(toArray(), size + added.size);
        System.arraycopy(added.toArray(), 0, ranks, size, added.size);
        return of(ranks);
    }

    /** Returns the members that {@code other} has too, in this set's order. */
    public RankSet intersection(RankSet other) {
        return filter(other, true);
    }

    /** Returns the members that {@code other} lacks, in this set's order. */
    public RankSet difference(RankSet other) {
        return filter(other, false);
    }

    private RankSet filter(RankSet other, boolean inOther) {
        int[] ranks = toArray();
        int kept = 0;
        for (int rank : ranks) {
            if (other.contains(rank) == inOther) {
                ranks[kept++] = rank;
            }
        }
        return of(Arrays.copyOf(ranks, kept));
    }

    private static void requireProgression(int first, int stride, int count, int limit) {
        long last = first + (count - 1L) * stride;
        if (count < 0 || (count > 1 && stride == 0) || Math.min(first, last) < 0 || Math.max(first, last) >= limit) {
            throw ErrorClass.RANK.error(
                    "start=%d, stride=%d and size=%d do not name distinct ranks from 0 to %d",
                    first, stride, count, limit - 1);
        }
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof RankSet set
                && size == set.size
                && first == set.first
                && stride == set.stride
                && Arrays.equals(members, set.members);
    }

    /** Returns a value that is the same in every process. */
    @Override
    public int hashCode() {
        return ((first * 31 + stride) * 31 + size) * 31 + Arrays.hashCode(members);
    }

    @Override
    public String toString() {
        StringJoiner text = new StringJoiner(", ", "[", size > SHOWN ? ", ... (" + size + " ranks)]" : "]");
        for (int i = 0; i < Math.min(size, SHOWN); i++) {
            text.add(Integer.toString(worldRank(i)));
        }
        return text.toString();
    }
}
