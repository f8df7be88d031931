package casement.diagnosis;

import casement.link.Waiting.Lock;
import casement.link.Waiting.Meeting;
import java.util.ArrayList;
import java.util.List;

/** What one rank's windows and communicators know that may explain why another rank waits. */
public final class Ledger {
    /** Writes into a ledger. Called under the engine's lock, by any thread, while the application may be running. */
    public interface Source {
        void writeTo(Ledger ledger);
    }

    record Hold(Lock lock, int worldRank, boolean exclusive) {}

    final List<Hold> holds = new ArrayList<>();
    final List<Meeting> reached = new ArrayList<>();

    /** Notes that a rank holds a lock. A rank that is also waiting for that lock will not be counted. */
    public void holds(int worldRank, Lock lock, boolean exclusive) {
        holds.add(new Hold(lock, worldRank, exclusive));
    }

    /** Notes the latest collective call of a series that this rank has entered, which is number 0 if there is none. */
    public void reached(Meeting meeting) {
        reached.add(meeting);
    }
}
