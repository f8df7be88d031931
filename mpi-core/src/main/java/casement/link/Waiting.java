package casement.link;

import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a blocked thread waits for.
 *
 * @param what a phrase that follows "waits for", and names the window or communicator
 * @param ranks the world ranks that could end the wait; empty if unknown or any
 * @param goal what a report can look up in the other ranks' answers, to say more exactly who is in the way
 */
public record Waiting(String what, List<Integer> ranks, @Nullable Goal goal) {
    /** Something that every rank calls by the same name. */
    public sealed interface Goal {}

    /** The lock of the window that a rank serves under this id. */
    public record Lock(int worldRank, int windowId) implements Goal {}

    /** One of the collective calls of a window or communicator, which are numbered from 1. */
    public record Meeting(String series, long number) implements Goal {}

    /** A wait for these world ranks to do something. */
    public static Waiting on(String what, int... ranks) {
        return new Waiting(what, Arrays.stream(ranks).boxed().toList(), null);
    }

    /** A wait for a lock, whose holders the waiting rank does not know. */
    public static Waiting forLock(String windowName, Lock lock) {
        return new Waiting("the lock of " + windowName + " at rank " + lock.worldRank(), List.of(), lock);
    }

    /** This wait as part of a collective call. */
    public Waiting in(Meeting meeting) {
        return new Waiting(what, ranks, meeting);
    }
}
