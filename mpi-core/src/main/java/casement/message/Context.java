package casement.message;

import static casement.message.Messenger.ANY_SOURCE;
import static casement.message.Messenger.ANY_TAG;

import casement.group.RankSet;
import casement.link.Waiting;

/** A space in which messages match, apart from all others. The members and the name can be read without the lock. */
public final class Context {
    /** Both queues know sources by world rank. */
    final MatchQueue<Receive> posted = new MatchQueue<>();

    final MatchQueue<Envelope> unexpected = new MatchQueue<>();

    /** The communicator and the persistent requests that may still post a receive. */
    int users;

    private final long id;
    private RankSet ranks = RankSet.EMPTY;
    private volatile String name = "";

    /** A context exists from its first message, which may come before this rank has opened it. */
    Context(long id) {
        this.id = id;
    }

    public long id() {
        return id;
    }

    public RankSet ranks() {
        return ranks;
    }

    public String name() {
        return name;
    }

    /** Sets what errors and hang reports call the context. */
    public void setName(String name) {
        this.name = name;
    }

    void open(RankSet members, String initialName) {
        ranks = members;
        name = initialName;
        users = 1;
    }

    /** Whether it was opened, and nothing can match in it any more. */
    boolean isSpent() {
        return users == 0 && posted.isEmpty() && ranks.size() > 0;
    }

    int worldRankOrAny(int source) {
        return source == ANY_SOURCE ? ANY_SOURCE : ranks.worldRank(source);
    }

    /** A wait for a member, or for any, in which {@code what} is a phrase such as "a message from". */
    Waiting waitingFor(String what, int rank, int tag) {
        String text = what + " " + describe(rank, tag);
        return rank == ANY_SOURCE ? Waiting.on(text) : Waiting.on(text, ranks.worldRank(rank));
    }

    /** Such as "rank 1 with tag 5 on COMM_WORLD". */
    String describe(int rank, int tag) {
        return (rank == ANY_SOURCE ? "any rank" : "rank " + rank)
                + (tag == ANY_TAG ? " with any tag" : " with tag " + tag)
                + " on "
                + (name.isEmpty() ? "an unnamed communicator" : name);
    }
}
