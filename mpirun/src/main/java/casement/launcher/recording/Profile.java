package casement.launcher.recording;

import static casement.launcher.recording.Table.bytes;
import static casement.launcher.recording.Table.time;
import static java.util.Comparator.comparing;
import static java.util.Comparator.comparingInt;
import static java.util.Comparator.comparingLong;

import casement.diagnosis.Ranks;
import casement.feed.Entry;
import casement.feed.Tally;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.TreeMap;

/** Adds up the ranks' sums, and prints them as the summary of {@code --profile}. */
final class Profile {
    /** Every pair of eight ranks. A large job has millions, of which only the heaviest are of interest. */
    private static final int MAX_PAIRS = 64;

    private record Row(String call, String window) {}

    private record Pair(int from, int to, Tally tally) {}

    private record Origin(String what, String line) {}

    private static final class Leaked {
        final List<Integer> ranks = new ArrayList<>();
        long count;
    }

    private final int size;
    private final Map<Row, Tally> calls = new HashMap<>();
    private final Map<Integer, Entry.Times> times = new HashMap<>();
    private final Map<Origin, Leaked> leaks = new TreeMap<>(comparing(Origin::what).thenComparing(Origin::line));
    private final Queue<Pair> lightestFirst =
            new PriorityQueue<>(
                    Comparator.<Pair>comparingLong(pair -> pair.tally().bytes())
                            .thenComparingLong(pair -> pair.tally().calls()));
    private long pairCount;

    Profile(int size) {
        this.size = size;
    }

    void add(Entry.Calls sums) {
        calls.merge(new Row(sums.name(), sums.window()), sums.tally(), Tally::plus);
    }

    void add(int rank, Entry.Traffic traffic) {
        lightestFirst.add(new Pair(rank, traffic.peer(), traffic.tally()));
        if (++pairCount > MAX_PAIRS) {
            lightestFirst.remove();
        }
    }

    void add(int rank, Entry.Leak leak) {
        Leaked leaked = leaks.computeIfAbsent(new Origin(leak.what(), leak.line()), _ -> new Leaked());
        leaked.ranks.add(rank);
        leaked.count += leak.count();
    }

    void add(int rank, Entry.Times rankTimes) {
        times.put(rank, rankTimes);
    }

    String summary() {
        if (times.isEmpty()) {
            return "no profile: every rank was killed, or ended before MPI.Init had returned";
        }
        return "profile of "
                + size
                + (size == 1 ? " rank" : " ranks")
                + "\n\n"
                + String.join("\n", callSection(), timeSection(), trafficSection(), leakSection());
    }

    private String callSection() {
        Table table = new Table(2, "call", "window", "calls", "bytes", "time", "mean", "longest");
        calls.entrySet().stream()
                .sorted(comparingLong(row -> -row.getValue().nanos()))
                .forEach(row -> {
                    Tally sum = row.getValue();
                    table.add(
                            row.getKey().call(),
                            row.getKey().window(),
                            sum.calls(),
                            bytes(sum.bytes()),
                            time(sum.nanos()),
                            time(sum.nanos() / sum.calls()),
                            time(sum.longest()));
                });
        return "Calls, summed over the ranks\n" + table;
    }

    private String timeSection() {
        Table table = new Table(1, "rank", "elapsed", "in MPI", "waiting", "share");
        List<Integer> missing = new ArrayList<>();
        for (int rank = 0; rank < size; rank++) {
            Entry.Times own = times.get(rank);
            if (own != null) {
                table.add(
                        rank + (own.finalized() ? "" : " (ended early)"),
                        time(own.elapsed()),
                        time(own.inCalls()),
                        time(own.waiting()),
                        Math.round(100.0 * own.waiting() / Math.max(own.elapsed(), 1)) + "%");
            } else {
                missing.add(rank);
            }
        }
        String note =
                missing.isEmpty()
                        ? ""
                        : "  Killed, or ended before Init, and so left out: " + Ranks.name(missing) + "\n";
        return "Time spent waiting, between Init and Finalize\n" + table + note;
    }

    private String trafficSection() {
        if (pairCount == 0) {
            return "Who talks to whom: no RMA operations or messages\n";
        }
        Table table = new Table(2, "from", "to", "transfers", "bytes");
        lightestFirst.stream()
                .sorted(comparingInt(Pair::from).thenComparingInt(Pair::to))
                .forEach(pair -> table.add(pair.from(), pair.to(), pair.tally().calls(), bytes(pair.tally().bytes())));
        String cut = pairCount > MAX_PAIRS ? " (the heaviest " + MAX_PAIRS + " of " + pairCount + " pairs)" : "";
        return "Who talks to whom, by RMA operations and messages" + cut + "\n" + table;
    }

    private String leakSection() {
        long finalized = times.values().stream().filter(Entry.Times::finalized).count();
        String heading = finalized == size ? "Never released" : "Never released by the ranks that reached Finalize";
        if (leaks.isEmpty()) {
            return finalized == 0 ? "" : heading + ": nothing\n";
        }
        Table table = new Table(3, "what", "made at", "on", "count");
        leaks.forEach(
                (origin, leaked) -> table.add(origin.what(), origin.line(), Ranks.name(leaked.ranks), leaked.count));
        return heading + "\n" + table;
    }
}
