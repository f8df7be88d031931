package mpi;

import casement.error.ErrorClass;
import casement.group.RankSet;
import casement.job.Job;
import java.util.Arrays;
import java.util.function.BinaryOperator;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * An ordered set of processes. Every call is local, and reports errors to {@code COMM_WORLD}'s handler:
 * {@code ERR_GROUP} for a null or freed group, {@code ERR_RANK} for a rank that is outside the group or named twice,
 * and {@code ERR_ARG} for a missing array.
 */
public final class Group implements Freeable {
    static final Group EMPTY = new Group(RankSet.EMPTY);

    private @Nullable RankSet members;

    Group(RankSet members) {
        this.members = members;
    }

    static RankSet ranksOf(@Nullable Group group) {
        RankSet members = group == null ? null : group.members;
        if (members == null) {
            throw ErrorClass.GROUP.error("the group is %s", group == null ? "null" : "freed");
        }
        return members;
    }

    /** Returns the number of members. */
    public int getSize() {
        return live("Group.getSize", this).size();
    }

    /** Returns the calling process's rank in this group, or {@code MPI.UNDEFINED} if it is not a member. */
    public int getRank() {
        return rankIn(live("Group.getRank", this), Job.current().bootstrap().rank());
    }

    /**
     * Returns the rank in {@code group2} of each process that {@code ranks1} names in {@code group1}, or {@code
     * MPI.UNDEFINED} where it has none. {@code MPI.PROC_NULL} translates to itself.
     */
    public static int[] translateRanks(Group group1, int[] ranks1, Group group2) {
        try {
            Job.current();
            RankSet from = ranksOf(group1);
            RankSet to = ranksOf(group2);
            int[] ranks = Arguments.present(ranks1, "ranks1").clone();
            for (int i = 0; i < ranks.length; i++) {
                if (ranks[i] != MPI.PROC_NULL) {
                    ranks[i] = rankIn(to, from.worldRank(from.checkedIndex(ranks[i])));
                }
            }
            return ranks;
        } catch (RuntimeException e) {
            throw ErrorScope.WORLD.raise("Group.translateRanks", e);
        }
    }

    /**
     * Returns {@code MPI.IDENT} for the same members in the same order, {@code SIMILAR} in another, else
     * {@code UNEQUAL}.
     */
    public static int compare(Group group1, Group group2) {
        return compareRanks(live("Group.compare", group1), live("Group.compare", group2));
    }

    static int compareRanks(RankSet first, RankSet second) {
        if (first.equals(second)) {
            return MPI.IDENT;
        }
        return first.size() == second.size() && first.containsAll(second) ? MPI.SIMILAR : MPI.UNEQUAL;
    }

    /** Returns the members of {@code group1}, followed by the other members of {@code group2}. */
    public static Group union(Group group1, Group group2) {
        return combine("Group.union", group1, group2, RankSet::union);
    }

    /** Returns the members of {@code group1} that are in {@code group2}, in the order of the first. */
    public static Group intersection(Group group1, Group group2) {
        return combine("Group.intersection", group1, group2, RankSet::intersection);
    }

    /** Returns the members of {@code group1} that are not in {@code group2}, in their order. */
    public static Group difference(Group group1, Group group2) {
        return combine("Group.difference", group1, group2, RankSet::difference);
    }

    /** Returns the members with these ranks, in this order. */
    public Group incl(int[] ranks) {
        return derive("Group.incl", all -> all.select(Arguments.present(ranks, "ranks")));
    }

    /** Returns the members without these ranks, in their order. */
    public Group excl(int[] ranks) {
        return derive("Group.excl", all -> all.difference(all.select(Arguments.present(ranks, "ranks"))));
    }

    /**
     * Returns the members that the ranges name, in that order. Each range is {@code {first, last, stride}}, inclusive.
     */
    public Group rangeIncl(int[][] ranges) {
        return derive("Group.rangeIncl", all -> selectRanges(all, ranges));
    }

    /** Returns the members that the ranges do not name. Each range is {@code {first, last, stride}}, inclusive. */
    public Group rangeExcl(int[][] ranges) {
        return derive("Group.rangeExcl", all -> all.difference(selectRanges(all, ranges)));
    }

    /** Returns whether this group has been freed. */
    public boolean isNull() {
        return members == null;
    }

    /**
     * Turns this object into a null handle. Communicators and epochs that were given the group are not affected. {@code
     * MPI.GROUP_EMPTY} stays usable.
     */
    @Override
    public void free() {
        live("Group.free", this);
        release();
    }

    /** Frees this group unless it is freed already. It may be called after {@code Finalize}. */
    @Override
    public void close() {
        release();
    }

    @Override
    public String toString() {
        return members == null ? "MPI_GROUP_NULL" : "world ranks " + members;
    }

    private void release() {
        if (this != EMPTY) {
            members = null;
        }
    }

    private static RankSet live(String call, Group group) {
        try {
            Job.current();
            return ranksOf(group);
        } catch (RuntimeException e) {
            throw ErrorScope.WORLD.raise(call, e);
        }
    }

    private static Group combine(String call, Group first, Group second, BinaryOperator<RankSet> rule) {
        return new Group(rule.apply(live(call, first), live(call, second)));
    }

    private Group derive(String call, UnaryOperator<RankSet> rule) {
        RankSet all = live(call, this);
        try {
            return new Group(rule.apply(all));
        } catch (RuntimeException e) {
            throw ErrorScope.WORLD.raise(call, e);
        }
    }

    private static int rankIn(RankSet set, int worldRank) {
        int index = set.indexOf(worldRank);
        return index == RankSet.ABSENT ? MPI.UNDEFINED : index;
    }

    private static RankSet selectRanges(RankSet all, int[][] ranges) {
        int[] chosen = new int[all.size()];
        int count = 0;
        for (int[] range : Arguments.present(ranges, "ranges")) {
            RankSet part = selectRange(all, range);
            if (part.size() > chosen.length - count) {
                throw ErrorClass.RANK.error("the ranges overlap: they name more than the group's %d ranks", all.size());
            }
            System.arraycopy(part.toArray(), 0, chosen, count, part.size());
            count += part.size();
        }
        return RankSet.of(Arrays.copyOf(chosen, count));
    }

    private static RankSet selectRange(RankSet all, int @Nullable [] range) {
        if (range == null || range.length < 3) {
            throw ErrorClass.ARG.error("a range must be {first, last, stride}, not %s", Arrays.toString(range));
        }
        long steps = range[2] == 0 ? -1 : Math.floorDiv((long) range[1] - range[0], range[2]);
        if (steps < 0 || steps >= all.size()) {
            throw ErrorClass.RANK.error("the range %s does not fit a group of %d", Arrays.toString(range), all.size());
        }
        return all.selectStrided(range[0], range[2], (int) steps + 1);
    }
}
