package casement.diagnosis;

import static java.nio.charset.StandardCharsets.UTF_8;

import casement.diagnosis.Ledger.Hold;
import casement.error.ErrorClass;
import casement.link.Waiting;
import casement.link.Waiting.Lock;
import casement.link.Waiting.Meeting;
import casement.pmi.PmiLine;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What one rank says about itself. It travels as {@link PmiLine}s, in which upper case marks Base64:
 *
 * <pre>
 * thread  NAME CALL FRAMES [WHAT ranks [target window | series number]]
 * hold    target window rank exclusive
 * reached series number
 * finalizing
 * </pre>
 */
record RankState(List<ThreadState> threads, Ledger ledger, boolean finalizing) {
    /** @param waiting null unless the thread is blocked in MPI */
    record ThreadState(String name, Position position, @Nullable Waiting waiting) {}

    static RankState parse(String text) {
        List<ThreadState> threads = new ArrayList<>();
        Ledger ledger = new Ledger();
        boolean finalizing = false;
        for (PmiLine line : text.lines().map(PmiLine::parse).toList()) {
            switch (line.command()) {
                case "thread" -> threads.add(readThread(line));
                case "hold" -> ledger.holds(line.number("rank"), readLock(line), line.number("exclusive") != 0);
                case "reached" -> ledger.reached(readMeeting(line));
                case "finalizing" -> finalizing = true;
                default -> throw ErrorClass.INTERN.error("a rank's state has the unknown line %s", line);
            }
        }
        return new RankState(threads, ledger, finalizing);
    }

    String format() {
        List<PmiLine> lines = new ArrayList<>();
        threads.forEach(thread -> lines.add(lineOf(thread)));
        for (Hold hold : ledger.holds) {
            lines.add(
                    with(PmiLine.of("hold"), hold.lock())
                            .with("rank", hold.worldRank())
                            .with("exclusive", hold.exclusive() ? 1 : 0));
        }
        ledger.reached.forEach(meeting -> lines.add(with(PmiLine.of("reached"), meeting)));
        if (finalizing) {
            lines.add(PmiLine.of("finalizing"));
        }
        return lines.stream().map(line -> new String(line.toBytes(), UTF_8)).collect(Collectors.joining());
    }

    private static PmiLine lineOf(ThreadState thread) {
        PmiLine line =
                PmiLine.of("thread")
                        .withText("name", thread.name())
                        .withText("call", thread.position().call())
                        .withText("frames", String.join("\n", thread.position().frames()));
        Waiting waiting = thread.waiting();
        if (waiting == null) {
            return line;
        }
        String ranks = waiting.ranks().stream().map(String::valueOf).collect(Collectors.joining(","));
        return with(line.withText("what", waiting.what()).with("ranks", ranks), waiting.goal());
    }

    private static PmiLine with(PmiLine line, Waiting.@Nullable Goal goal) {
        return switch (goal) {
            case null -> line;
            case Lock lock -> line.with("target", lock.worldRank()).with("window", lock.windowId());
            case Meeting meeting ->
                    line.with("series", meeting.series()).with("number", Long.toString(meeting.number()));
        };
    }

    private static ThreadState readThread(PmiLine line) {
        Position position = new Position(line.text("call"), line.text("frames").lines().toList());
        return new ThreadState(line.text("name"), position, line.find("what") == null ? null : readWaiting(line));
    }

    private static Waiting readWaiting(PmiLine line) {
        List<Integer> ranks =
                Arrays.stream(line.word("ranks").split(","))
                        .filter(rank -> !rank.isEmpty())
                        .map(Integer::valueOf)
                        .toList();
        Waiting.Goal goal =
                line.find("target") != null ? readLock(line) : line.find("series") != null ? readMeeting(line) : null;
        return new Waiting(line.text("what"), ranks, goal);
    }

    private static Lock readLock(PmiLine line) {
        return new Lock(line.number("target"), line.number("window"));
    }

    private static Meeting readMeeting(PmiLine line) {
        return new Meeting(line.word("series"), Long.parseLong(line.word("number")));
    }
}
