package casement.diagnosis;

import casement.diagnosis.Ledger.Hold;
import casement.diagnosis.RankState.ThreadState;
import casement.link.Waiting;
import casement.link.Waiting.Lock;
import casement.link.Waiting.Meeting;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Puts the ranks' states together, to find who is in whose way. */
final class Obstacles {
    private record Request(int rank, Lock lock) {}

    /** An edge of the graph in which a lock cycle is a cycle. */
    private record Conflict(int waiter, String lock, int holder) {}

    private final Map<Lock, List<Hold>> holders = new HashMap<>();
    private final Map<String, Map<Integer, Long>> reached = new HashMap<>();
    private final SortedMap<Integer, List<Waiting>> lockWaits = new TreeMap<>();
    private final Map<Waiting.Goal, String> explained = new HashMap<>();
    private final Set<Integer> finalizing = new TreeSet<>();

    Obstacles(SortedMap<Integer, RankState> states) {
        Set<Request> ungranted = new HashSet<>();
        states.forEach((rank, state) -> {
            if (state.finalizing()) {
                finalizing.add(rank);
            }
            for (ThreadState thread : state.threads()) {
                Waiting waiting = thread.waiting();
                if (waiting != null && waiting.goal() instanceof Lock lock) {
                    ungranted.add(new Request(rank, lock));
                    lockWaits.computeIfAbsent(rank, _ -> new ArrayList<>()).add(waiting);
                }
            }
            for (Meeting meeting : state.ledger().reached) {
                reached.computeIfAbsent(meeting.series(), _ -> new HashMap<>()).put(rank, meeting.number());
            }
        });
        states.values().stream()
                .flatMap(state -> state.ledger().holds.stream())
                .filter(hold -> !ungranted.contains(new Request(hold.worldRank(), hold.lock())))
                .forEach(hold -> holders.computeIfAbsent(hold.lock(), _ -> new ArrayList<>()).add(hold));
    }

    /** What a thread waits for, and whom: a phrase that follows "waits for". */
    String explain(Waiting waiting) {
        String obstacle = waiting.goal() == null ? "" : explained.computeIfAbsent(waiting.goal(), this::obstacleTo);
        if (!obstacle.isEmpty() || waiting.ranks().isEmpty()) {
            return waiting.what() + obstacle;
        }
        return waiting.what() + "; that is up to " + Ranks.name(waiting.ranks());
    }

    /** The ranks that have entered {@code Finalize}. */
    Set<Integer> finalizing() {
        return finalizing;
    }

    /** One sentence for each wanted lock that a rank has taken with it into {@code Finalize}. */
    List<String> abandonedLocks() {
        return lockWaits.keySet().stream()
                .flatMap(this::conflictsOf)
                .filter(conflict -> finalizing.contains(conflict.holder()))
                .map(conflict ->
                        "rank " + conflict.holder() + " has called MPI.Finalize while it holds " + conflict.lock())
                .distinct()
                .toList();
    }

    /** Cycles of ranks that each want a lock that the next one holds, with one sentence for each rank. */
    List<List<String>> lockCycles() {
        List<List<String>> cycles = new ArrayList<>();
        Set<Integer> visited = new HashSet<>();
        for (int rank : lockWaits.keySet()) {
            if (visited.add(rank)) {
                List<Conflict> cycle = searchFrom(rank, visited);
                if (!cycle.isEmpty()) {
                    cycles.add(cycle.stream().map(Obstacles::sentence).toList());
                }
            }
        }
        return cycles;
    }

    private String obstacleTo(Waiting.Goal goal) {
        return switch (goal) {
            case Lock lock -> heldBy(holders.getOrDefault(lock, List.of()));
            case Meeting meeting -> notReachedBy(meeting);
        };
    }

    private static String heldBy(List<Hold> holds) {
        if (holds.isEmpty()) {
            return "";
        }
        return (holds.getFirst().exclusive() ? ", held exclusively by " : ", held shared by ")
                + Ranks.name(holds.stream().map(Hold::worldRank).toList());
    }

    private String notReachedBy(Meeting meeting) {
        List<Integer> late =
                reached.getOrDefault(meeting.series(), Map.of()).entrySet().stream()
                        .filter(latest -> latest.getValue() < meeting.number())
                        .map(Map.Entry::getKey)
                        .toList();
        return late.isEmpty() ? "" : ", which " + Ranks.nameAndHave(late) + " not reached";
    }

    /** Depth first, and without recursion, as a chain may have every rank in it. Returns the first cycle, if any. */
    private List<Conflict> searchFrom(int start, Set<Integer> visited) {
        LinkedHashMap<Integer, Iterator<Conflict>> onPath = new LinkedHashMap<>();
        List<Conflict> path = new ArrayList<>();
        onPath.put(start, conflictsOf(start).iterator());
        while (!onPath.isEmpty()) {
            Iterator<Conflict> untried = onPath.lastEntry().getValue();
            if (!untried.hasNext()) {
                onPath.pollLastEntry();
                path.subList(Math.max(0, onPath.size() - 1), path.size()).clear();
                continue;
            }
            Conflict next = untried.next();
            if (onPath.containsKey(next.holder())) {
                path.add(next);
                return path.stream().dropWhile(conflict -> conflict.waiter() != next.holder()).toList();
            }
            if (visited.add(next.holder())) {
                path.add(next);
                onPath.put(next.holder(), conflictsOf(next.holder()).iterator());
            }
        }
        return List.of();
    }

    private Stream<Conflict> conflictsOf(int rank) {
        return lockWaits.getOrDefault(rank, List.of()).stream()
                .flatMap(waiting ->
                        holders.getOrDefault((Lock) waiting.goal(), List.of()).stream()
                                .map(hold -> new Conflict(rank, waiting.what(), hold.worldRank())));
    }

    private static String sentence(Conflict conflict) {
        return "rank "
                + conflict.waiter()
                + " wants "
                + conflict.lock()
                + ", which rank "
                + conflict.holder()
                + " holds";
    }
}
