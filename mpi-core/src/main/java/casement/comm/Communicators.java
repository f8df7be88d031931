package casement.comm;

import casement.collective.CollectiveServices;
import casement.collective.Collectives;
import casement.diagnosis.Ledger;
import casement.error.MpiError;
import casement.group.RankSet;
import casement.link.Engine;
import casement.link.Operation;
import casement.message.Context;
import casement.message.Messenger;
import casement.pmi.Bootstrap;
import casement.settings.Setting;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * The communicators of one process. Methods take the engine's lock themselves.
 *
 * <p>An id is made of the world rank that proposed it and that rank's count of proposals. So ids need no search,
 * threads cannot race for one, and none is ever used again.
 */
public final class Communicators {
    // Each communicator takes two consecutive context ids.
    private static final long WORLD_ID = 0;
    private static final long SELF_ID = 2;
    private static final long FINALIZE_ID = 4;
    private static final long ANNOUNCEMENTS_ID = 6;
    private static final long FIRST_FREE_ID = 8;
    private static final int PROPOSER_SHIFT = 44;

    /** Scatters ids over all bits, so that no small tags on two parents give one label. */
    private static final long SPREAD = 0x9E37_79B9_7F4A_7C15L;

    final Engine engine;
    final Messenger messenger;
    final CollectiveServices services;
    final int maxTeams = Setting.MAX_TEAMS.intValue();

    private final Semaphore places = new Semaphore(maxTeams);
    private final AtomicLong nextId;
    private final Communicator world;
    private final Communicator self;

    private final Context announcements;

    /** The program's live communicators, other than the predefined ones. Guarded by the engine's lock. */
    private final Set<Communicator> teams = new HashSet<>();

    /** Registers with an engine that has not been started. */
    public Communicators(Engine engine, Bootstrap bootstrap, Messenger messenger) {
        this.engine = engine;
        this.messenger = messenger;
        this.services = new CollectiveServices(engine, messenger, bootstrap);
        this.nextId = new AtomicLong(((long) engine.rank() << PROPOSER_SHIFT) + FIRST_FREE_ID);
        RankSet everybody = RankSet.range(engine.size());
        world = open(WORLD_ID, everybody, "MPI_COMM_WORLD", false);
        self = open(SELF_ID, RankSet.of(engine.rank()), "MPI_COMM_SELF", false);
        engine.lock();
        try {
            announcements = messenger.open(ANNOUNCEMENTS_ID, everybody, "Intracomm.createGroup");
        } finally {
            engine.unlock();
        }
    }

    /** All ranks of the job. */
    public Communicator world() {
        return world;
    }

    /** This rank alone. */
    public Communicator self() {
        return self;
    }

    /**
     * Waits until every rank has called this. Ranks that wait for this one in another call get an error.
     *
     * @return how the ranks' collective calls on the world have differed, if no call on any rank has raised that
     */
    public @Nullable MpiError finish() {
        engine.lock();
        try {
            engine.departures().announce();
        } finally {
            engine.unlock();
        }
        boolean reported = world.collectives().hasReportedFailure();
        try {
            world.barrier(Collectives.FINALIZE);
            return null;
        } catch (MpiError failure) {
            // Then it fails on every rank, so they meet again where nothing has gone wrong.
            Communicator intact = open(FINALIZE_ID, world.ranks(), "the job", false);
            long[] reports = intact.allGather(Collectives.FINALIZE, new long[] {reported ? 1 : 0});
            return Arrays.stream(reports).sum() == 0 ? failure : null;
        }
    }

    /** Releases the teams that remain. */
    public void close() {
        List<Communicator> remaining;
        engine.lock();
        try {
            remaining = List.copyOf(teams);
        } finally {
            engine.unlock();
        }
        for (Communicator team : remaining) {
            team.release();
        }
        world.release();
        self.release();
        engine.lock();
        try {
            services.close();
        } finally {
            engine.unlock();
        }
    }

    /** Says how far this rank has come on each communicator. Unlike the other methods, it needs the engine's lock. */
    public void writeTo(Ledger ledger) {
        services.writeTo(ledger);
    }

    long newId() {
        return nextId.getAndAdd(2);
    }

    /** Sets aside a place for one team, unless the limit is reached. */
    boolean takePlace() {
        return places.tryAcquire();
    }

    void returnPlace() {
        places.release();
    }

    /** @param isTeam whether it takes over a place from {@link #takePlace} */
    Communicator open(long id, RankSet members, String name, boolean isTeam) {
        engine.lock();
        try {
            Communicator opened = new Communicator(this, id, members, name);
            if (isTeam) {
                teams.add(opened);
            }
            return opened;
        } finally {
            engine.unlock();
        }
    }

    /** Needs the engine's lock. */
    void untrack(Communicator released) {
        if (teams.remove(released)) {
            returnPlace();
        }
    }

    /**
     * Makes a communicator with no help from the other ranks of its parent: the first member's id for it goes down a
     * binary tree. Collective over {@code members}.
     */
    Communicator convene(long parentId, RankSet members, int tag) {
        int me = members.indexOf(engine.rank());
        int label = (Long.hashCode(parentId * SPREAD) ^ tag) & Integer.MAX_VALUE;
        long[] id = {me == 0 ? newId() : 0};
        MemorySegment memory = MemorySegment.ofArray(id);
        engine.lock();
        try {
            if (me > 0) {
                await(messenger.receive(announcements, members.worldRank((me - 1) / 2), label, memory, 0, Long.BYTES));
            }
            for (long child = 2L * me + 1; child <= 2L * me + 2 && child < members.size(); child++) {
                await(messenger.send(announcements, members.worldRank((int) child), label, 0, memory, 0, Long.BYTES));
            }
        } finally {
            engine.unlock();
        }
        return open(id[0], members, "the group of Intracomm.createGroup", false);
    }

    private void await(Operation message) {
        engine.await(message);
        MpiError.throwIfAny(message.failure());
    }
}
