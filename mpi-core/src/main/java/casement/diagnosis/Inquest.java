package casement.diagnosis;

import static java.nio.charset.StandardCharsets.UTF_8;

import casement.link.Activity.Blocked;
import casement.link.Engine;
import casement.link.Link;
import casement.pmi.Bootstrap;
import casement.settings.Setting;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Acts on a standstill. Rank 0 collects every rank's state, and makes the report. Then it ends the job, or has the
 * calls of {@code close} fail. Every method needs the engine's lock.
 *
 * <pre>
 * question: | 25 |
 * answer:   | 26 | last: 1 | a piece of a {@link RankState} |
 * verdict:  | 27 | {@link Outlook}: 4 | the start of the report |
 * </pre>
 */
final class Inquest {
    private static final int QUESTION = 25;
    private static final int ANSWER = 26;
    private static final int VERDICT = 27;
    static final int LAST_KIND = VERDICT;

    private static final int MAX_TEXT_BYTES = Link.MIN_MAX_FRAME - 1 - Integer.BYTES;
    private static final int DEADLOCK_STATUS = 1;

    private final Engine engine;
    private final Bootstrap bootstrap;
    private final Witness witness;

    /** The threads that this rank's last answer was about. One that has blocked since is not condemned with them. */
    private List<Blocked> described = List.of();

    // At rank 0, while it collects.
    private @Nullable Outlook outlook;
    private final Map<Integer, StringBuilder> unfinished = new HashMap<>();
    private final Map<Integer, String> answers = new HashMap<>();

    Inquest(Engine engine, Bootstrap bootstrap, Witness witness) {
        this.engine = engine;
        this.bootstrap = bootstrap;
        this.witness = witness;
    }

    /** At rank 0: the job stands still. Does nothing if it may yet go on. */
    void open(Outlook found) {
        boolean suspect = Setting.DEADLOCK_DETECTION.enabled() && (found.isDeadlock() || found.mayHaveAbandonedLock());
        if (outlook == null && (suspect || found.condemnsAny())) {
            outlook = found;
            sendToAll(new byte[] {QUESTION});
        }
    }

    void onFrame(int from, int kind, ByteBuffer body) {
        switch (kind) {
            case QUESTION -> answer(from);
            case ANSWER -> collect(from, body.get() != 0, UTF_8.decode(body));
            default -> obey(new Outlook(body.getInt()), UTF_8.decode(body).toString());
        }
    }

    private void answer(int asker) {
        described = List.copyOf(engine.activity().blocked());
        // A state is ASCII, so it can be cut anywhere.
        byte[] state = witness.describe().getBytes(UTF_8);
        int sent = 0;
        do {
            int length = Math.min(state.length - sent, MAX_TEXT_BYTES);
            ByteBuffer frame =
                    ByteBuffer.allocate(2 + length)
                            .put((byte) ANSWER)
                            .put((byte) (sent + length == state.length ? 1 : 0))
                            .put(state, sent, length);
            engine.activity().sendProbe(asker, frame.array());
            sent += length;
        } while (sent < state.length);
    }

    private void collect(int rank, boolean last, CharSequence piece) {
        StringBuilder answer = unfinished.computeIfAbsent(rank, _ -> new StringBuilder()).append(piece);
        if (last) {
            unfinished.remove(rank);
            answers.put(rank, answer.toString());
        }
        if (outlook != null && answers.size() == engine.size()) {
            conclude(outlook, new HangReport(engine.size(), answers));
            outlook = null;
            answers.clear();
        }
    }

    private void conclude(Outlook found, HangReport report) {
        if (found.condemnsAny()) {
            sendVerdict(found, report.text());
        } else if (found.isDeadlock() || !report.obstacles().abandonedLocks().isEmpty()) {
            bootstrap.abort(DEADLOCK_STATUS, headline(report.obstacles().finalizing()) + "\n" + report.text());
        }
    }

    private String headline(Set<Integer> finalizing) {
        String headline = "deadlock: every rank is blocked in MPI, and nothing is in flight";
        return finalizing.isEmpty() || finalizing.size() == engine.size()
                ? headline
                : headline + "; " + Ranks.nameAndHave(finalizing) + " called MPI.Finalize while others still wait";
    }

    private void sendVerdict(Outlook found, String report) {
        byte[] text = report.getBytes(UTF_8);
        int length = Math.min(text.length, MAX_TEXT_BYTES);
        sendToAll(
                ByteBuffer.allocate(1 + Integer.BYTES + length)
                        .put((byte) VERDICT)
                        .putInt(found.bits())
                        .put(text, 0, length)
                        .array());
    }

    private void obey(Outlook found, String report) {
        for (Blocked thread : described) {
            if (engine.activity().blocked().contains(thread) && found.condemns(thread.cause().nature())) {
                thread.cause().giveUp(report);
            }
        }
        described = List.of();
    }

    private void sendToAll(byte[] frame) {
        for (int rank = 0; rank < engine.size(); rank++) {
            engine.activity().sendProbe(rank, frame);
        }
    }
}
