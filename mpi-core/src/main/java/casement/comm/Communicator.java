package casement.comm;

import casement.collective.Collectives;
import casement.collective.Turn;
import casement.collective.schedule.Shape;
import casement.error.ErrorClass;
import casement.group.RankSet;
import casement.link.Engine;
import casement.link.Operation;
import casement.memory.LibraryMemory;
import casement.message.Context;
import casement.type.Element;
import casement.type.Layout;
import java.util.Arrays;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * An ordered set of ranks with two message contexts of its own: one for the program's messages, one for collectives.
 * Methods take the engine's lock themselves. Those with a {@code call} parameter are collective, and ranks that pass
 * different names get an error.
 */
public final class Communicator {
    private static final Layout LONGS = Layout.of(Element.LONG);

    private final Communicators registry;
    private final RankSet ranks;
    private final int rank;
    private final Context messageContext;
    private final Collectives collectives;

    /** Opens the contexts {@code id} and {@code id + 1}. Needs the engine's lock. */
    Communicator(Communicators registry, long id, RankSet ranks, String name) {
        this.registry = registry;
        this.ranks = ranks;
        this.rank = ranks.indexOf(registry.engine.rank());
        this.messageContext = registry.messenger.open(id, ranks, name);
        this.collectives = new Collectives(registry.services, id + 1, ranks, name);
    }

    /** This process's rank. */
    public int rank() {
        return rank;
    }

    /** The number of ranks. */
    public int size() {
        return ranks.size();
    }

    /** The members' world ranks. */
    public RankSet ranks() {
        return ranks;
    }

    /** A member's world rank. */
    public int worldRank(int member) {
        return ranks.worldRank(member);
    }

    /** A number that all members agree on, and that no other communicator of this process ever has. */
    long context() {
        return messageContext.id();
    }

    /** Where the program's messages match. */
    public Context messageContext() {
        return messageContext;
    }

    /** The way to make any collective call. */
    public Collectives collectives() {
        return collectives;
    }

    /** What errors and hang reports call the communicator. */
    public String name() {
        return messageContext.name();
    }

    /** Changes the {@link #name}. */
    public void setName(String name) {
        messageContext.setName(name);
        collectives.setName(name);
    }

    /** Returns once every rank has called this. */
    void barrier(String call) {
        try (Turn turn = collectives.turn(call)) {
            turn.barrier().run();
        }
    }

    /** Returns the arrays of all ranks, which have the same length, one after another. */
    public long[] allGather(String call, long[] mine) {
        long[] all = new long[Math.multiplyExact(mine.length, size())];
        try (Turn turn = collectives.turn(call)) {
            turn.gather(mine, mine.length, LONGS, all, mine.length, LONGS, Shape.NO_ROOT).run();
        }
        return all;
    }

    /** Returns a duplicate for the program. */
    public Communicator duplicateTeam(String call) {
        return deriveOwn(call, ranks);
    }

    /**
     * Begins what {@link #duplicateTeam} does, and hands {@code result} the duplicate, or null, when it is finished.
     */
    public Operation startDuplicate(String call, Consumer<@Nullable Communicator> result) {
        return new Formation(registry, this, ranks).startAgreeing(call, result);
    }

    /**
     * Returns a team of {@code members}, or null if this rank is not one of them. Ranks may name different sets, if
     * each member of a set names that set.
     */
    public @Nullable Communicator derive(String call, RankSet members) {
        requireMembers(members);
        if (members.contains(registry.engine.rank())) {
            return deriveOwn(call, members);
        }
        new Formation(registry, this, RankSet.EMPTY).abstain(call);
        return null;
    }

    /** As {@link #derive}, for a subset of the ranks that has this one in it. */
    public Communicator deriveOwn(String call, RankSet members) {
        return new Formation(registry, this, members).agree(call);
    }

    /** As {@link #derive}, but collective over {@code members} only. */
    public @Nullable Communicator deriveAmong(String call, RankSet members, int tag) {
        requireMembers(members);
        if (!members.contains(registry.engine.rank())) {
            return null;
        }
        Communicator founders = registry.convene(context(), members, tag);
        try {
            return founders.duplicateTeam(call);
        } finally {
            founders.release();
        }
    }

    /**
     * Returns the team of the ranks with this colour, ordered by key and then by rank.
     *
     * @param none the one negative colour that is allowed, which gives null
     */
    public @Nullable Communicator split(String call, int colour, int key, int none) {
        long[] choices = allGather(call, new long[] {colour, key});
        long[] order = new long[size()];
        int count = 0;
        for (int member = 0; member < size(); member++) {
            long theirs = choices[2 * member];
            if (theirs < 0 && theirs != none) {
                throw ErrorClass.ARG.error(
                        "rank %d gave the colour %d, which is negative but not UNDEFINED", member, theirs);
            }
            if (theirs == colour && colour != none) {
                order[count++] = choices[2 * member + 1] << Integer.SIZE | member;
            }
        }
        Arrays.sort(order, 0, count);
        int[] members = new int[count];
        for (int i = 0; i < count; i++) {
            members[i] = (int) order[i];
        }
        return derive(call, ranks.select(members));
    }

    /** The lowest rank with which this one shares memory, which may be itself. */
    public int firstSharingMemory() {
        int member = 0;
        while (member < rank && !LibraryMemory.shares(worldRank(member))) {
            member++;
        }
        return member;
    }

    /** Gives up the communicator without waiting. Operations that are pending on it still finish. */
    public void release() {
        collectives.release();
        Engine engine = registry.engine;
        engine.lock();
        try {
            registry.messenger.close(messageContext);
            registry.untrack(this);
        } finally {
            engine.unlock();
        }
    }

    private void requireMembers(RankSet members) {
        if (!ranks.containsAll(members)) {
            throw ErrorClass.GROUP.error(
                    "the group has world ranks that are not in %s: %s", name(), members.difference(ranks));
        }
    }
}
