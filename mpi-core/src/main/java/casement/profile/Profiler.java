package casement.profile;

import casement.feed.Entry;
import casement.feed.Feed;
import casement.feed.Tally;
import casement.profile.Handles.Transfer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import mpi.Win;
import mpi.tools.Call;

/** Sums up one rank's calls, and sends the sums once. */
final class Profiler {
    /** A program may give each of a million windows its own name. Further ones then share their rows. */
    private static final int MAX_LABELS = 1000;

    private static final String OTHER_WINDOWS = "(others)";

    private final Feed feed;
    private final Leaks leaks = new Leaks();

    /** Sums by window label and call. Those of a live window are kept apart, since it may yet be named. */
    private final Map<String, Map<String, Tally>> settled = new HashMap<>();

    private final Map<Window, Map<String, Tally>> live = new HashMap<>();
    private final Map<Integer, Tally> traffic = new HashMap<>();

    private boolean initialised;
    private long start;
    private long inCalls;
    private long waiting;
    private boolean sent;

    Profiler(Feed feed) {
        this.feed = feed;
        settled.put("", new HashMap<>()); // for calls on no window, however many labels there are
    }

    /** Adds a call to the sums. One that is made inside another, by a callback, is part of that one's time already. */
    void count(Call call, Role role, Subject subject, List<Transfer> transfers, boolean nested) {
        long nanos = call.durationNanos();
        long bytes = 0;
        for (Transfer transfer : transfers) {
            bytes += transfer.bytes();
            if (role != Role.RECEIVE && transfer.peer() != Entry.NO_PEER) {
                traffic.merge(transfer.peer(), new Tally(1, transfer.bytes(), 0, 0), Tally::plus);
            }
        }
        Window window = subject.window();
        Map<String, Tally> rows = window == null ? rowsOf("") : live.get(window);
        if (rows == null) {
            rows = rowsOf(subject.windowLabel());
        }
        rows.merge(call.name(), new Tally(1, bytes, nanos, nanos), Tally::plus);
        if (initialised && !nested && role != Role.INIT && role != Role.FINALIZE) {
            inCalls += nanos;
            waiting += role.waits() ? nanos : 0;
        }
    }

    /** Follows the lives of the job and of its objects, even while calls are not counted. */
    void follow(Call call, Role role, Subject subject) {
        leaks.update(call, role);
        Window window = subject.window();
        if (role == Role.INIT && call.failure() == null) {
            initialised = true;
            start = call.startNanos() + call.durationNanos();
        } else if (role == Role.MAKE_WINDOW && window != null) {
            live.put(window, new HashMap<>());
        } else if (role == Role.FREE_WINDOW && window != null && call.receiver() instanceof Win win && win.isNull()) {
            settle(window);
        }
    }

    /** Sends the profile up to the given time. A rank that has not finalized has had no chance to release anything. */
    void send(long end, boolean finalized) {
        if (sent || !initialised) {
            return;
        }
        sent = true;
        List.copyOf(live.keySet()).forEach(this::settle);
        settled.forEach((window, rows) -> rows.forEach((name, sum) -> feed.write(new Entry.Calls(name, window, sum))));
        traffic.forEach((peer, sum) -> feed.write(new Entry.Traffic(peer, sum)));
        if (finalized) {
            leaks.remaining().forEach(feed::write);
        }
        feed.write(new Entry.Times(end - start, inCalls, waiting, finalized));
    }

    private void settle(Window window) {
        Map<String, Tally> rows = live.remove(window);
        if (rows != null) {
            Map<String, Tally> shared = rowsOf(window.label());
            rows.forEach((name, sum) -> shared.merge(name, sum, Tally::plus));
        }
    }

    private Map<String, Tally> rowsOf(String label) {
        boolean room = settled.size() <= MAX_LABELS || settled.containsKey(label);
        return settled.computeIfAbsent(room ? label : OTHER_WINDOWS, _ -> new HashMap<>());
    }
}
