package casement.launcher.recording;

import casement.launcher.agent.Protocol;
import casement.pmi.PmiLine;
import java.util.function.Consumer;
import java.util.function.LongConsumer;

/**
 * How one host's {@link System#nanoTime}, which all of its processes share, relates to the launcher's. The agent reads
 * its clock at some moment of a round trip, so the middle of the shortest trip is wrong by half of that trip at most.
 */
final class HostClock {
    private static final int ROUND_TRIPS = 32;

    private final Consumer<PmiLine> agent;
    private final LongConsumer whenKnown;
    private int trips;
    private long asked;
    private long shortest = Long.MAX_VALUE;
    private long ahead;

    /** @param whenKnown takes the largest possible error, in nanoseconds */
    HostClock(Consumer<PmiLine> agent, LongConsumer whenKnown) {
        this.agent = agent;
        this.whenKnown = whenKnown;
    }

    synchronized void measure(boolean launchersOwn) {
        if (launchersOwn) {
            whenKnown.accept(0);
        } else {
            ask();
        }
    }

    synchronized void answered(PmiLine answer) {
        long trip = System.nanoTime() - asked;
        if (trip < shortest) {
            shortest = trip;
            ahead = Long.parseLong(answer.word("nanos")) - (asked + trip / 2);
        }
        if (++trips < ROUND_TRIPS) {
            ask();
        } else {
            whenKnown.accept(shortest / 2);
        }
    }

    /** Returns what to subtract from the host's times. */
    synchronized long aheadNanos() {
        return ahead;
    }

    private void ask() {
        asked = System.nanoTime();
        agent.accept(PmiLine.of(Protocol.CLOCK));
    }
}
