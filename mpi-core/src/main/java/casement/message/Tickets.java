package casement.message;

import java.util.ArrayList;
import java.util.List;
import org.agrona.collections.Int2ObjectHashMap;

/** The operations that wait for a frame from one peer, by the number that the frame will quote. */
final class Tickets<T> {
    private final Int2ObjectHashMap<T> holders = new Int2ObjectHashMap<>();
    private int latest;

    int issue(T holder) {
        do {
            latest = latest == Integer.MAX_VALUE ? 1 : latest + 1;
        } while (holders.containsKey(latest));
        holders.put(latest, holder);
        return latest;
    }

    /** The holder of a ticket that a frame quotes. An unknown ticket makes the frame illegal. */
    T holder(int ticket) {
        T holder = holders.get(ticket);
        if (holder == null) {
            throw MessageFrames.illegal("ticket", ticket);
        }
        return holder;
    }

    void retire(int ticket) {
        holders.remove(ticket);
    }

    List<T> holders() {
        return new ArrayList<>(holders.values());
    }
}
