package casement.link;

import java.util.Arrays;
import java.util.List;

/**
 * What a blocked thread waits for.
 *
 * @param what a phrase that follows "waits for", and names the window or communicator
 * @param ranks the world ranks that could end the wait; empty if unknown or any
 * @param lock whether those ranks hold a lock that this one wants
 */
public record Waiting(String what, List<Integer> ranks, boolean lock) {
    /** A wait for these world ranks to do something. */
    public static Waiting on(String what, int... ranks) {
        return new Waiting(what, Arrays.stream(ranks).boxed().toList(), false);
    }
}
