package casement.diagnosis;

import casement.diagnosis.RankState.ThreadState;
import casement.error.MpiError;
import casement.link.Waiting;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;

/** Says where every rank is and whom it waits for. Ranks at the same place come together. */
public final class HangReport {
    /** The ranks at one place often differ only in their neighbours, and a few of them show the pattern. */
    private static final int MAX_WAITS_PER_PLACE = 16;

    /** Names come from the program, and must neither break the report's lines nor drive a terminal. */
    private static final Pattern CONTROL_CHARACTER = Pattern.compile("\\p{Cc}");

    private record Place(String heading, List<String> frames) {}

    private static final class Group {
        final Set<Integer> ranks = new TreeSet<>();
        final Map<String, Set<Integer>> ranksByWait = new LinkedHashMap<>();
    }

    private final Map<Place, Group> groups = new LinkedHashMap<>();
    private final StringBuilder text = new StringBuilder();
    private final Obstacles obstacles;

    /**
     * Makes the report.
     *
     * @param answers what each rank's {@link Witness} said: empty if it has none yet, and absent if it did not answer
     */
    public HangReport(int size, Map<Integer, String> answers) {
        SortedMap<Integer, RankState> states = new TreeMap<>();
        Map<Integer, String> excuses = new TreeMap<>();
        for (int rank = 0; rank < size; rank++) {
            String answer = answers.get(rank);
            if (answer == null) {
                excuses.put(rank, "no answer: before MPI.Init, after MPI.Finalize, or stopped");
            } else if (answer.isEmpty()) {
                excuses.put(rank, "in MPI.Init");
            } else {
                try {
                    states.put(rank, RankState.parse(answer));
                } catch (MpiError notAState) {
                    excuses.put(rank, answer);
                }
            }
        }
        obstacles = new Obstacles(states);
        states.forEach(this::add);
        excuses.forEach((rank, excuse) -> join(rank, new Place(excuse, List.of())));
        groups.forEach(this::write);
        obstacles.abandonedLocks().forEach(this::line);
        for (List<String> cycle : obstacles.lockCycles()) {
            line("lock cycle:");
            cycle.forEach(step -> line("  " + step));
        }
    }

    /** The report, with no final newline. */
    public String text() {
        return text.toString().stripTrailing();
    }

    Obstacles obstacles() {
        return obstacles;
    }

    private void add(int rank, RankState state) {
        if (state.threads().isEmpty()) {
            join(rank, new Place("outside MPI", List.of()));
        }
        for (ThreadState thread : state.threads()) {
            Group group = join(rank, new Place(heading(thread), thread.position().frames()));
            Waiting waiting = thread.waiting();
            if (waiting != null) {
                group.ranksByWait.computeIfAbsent(obstacles.explain(waiting), _ -> new TreeSet<>()).add(rank);
            }
        }
    }

    private static String heading(ThreadState thread) {
        String call = thread.position().call();
        String where = call.isEmpty() ? "outside MPI" : "in " + call;
        return switch (thread.name()) {
            case "main" -> where;
            case "" -> where + ", in an unnamed thread";
            default -> where + ", in thread \"" + thread.name() + "\"";
        };
    }

    private Group join(int rank, Place place) {
        Group group = groups.computeIfAbsent(place, _ -> new Group());
        group.ranks.add(rank);
        return group;
    }

    private void write(Place place, Group group) {
        line(Ranks.name(group.ranks) + ": " + place.heading());
        group.ranksByWait.entrySet().stream()
                .limit(MAX_WAITS_PER_PLACE)
                .forEach(wait -> {
                    String who = wait.getValue().equals(group.ranks) ? "" : Ranks.name(wait.getValue()) + ": ";
                    line("  " + who + "waiting for " + wait.getKey());
                });
        if (group.ranksByWait.size() > MAX_WAITS_PER_PLACE) {
            line("  and " + (group.ranksByWait.size() - MAX_WAITS_PER_PLACE) + " more");
        }
        place.frames().forEach(frame -> line("    at " + frame));
    }

    private void line(String line) {
        text.append(CONTROL_CHARACTER.matcher(line).replaceAll("?")).append('\n');
    }
}
