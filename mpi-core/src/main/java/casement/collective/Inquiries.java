package casement.collective;

import casement.collective.History.Entry;
import casement.error.ErrorClass;
import casement.error.MpiError;
import casement.link.Channel;
import casement.link.Engine;
import casement.link.Frame;
import casement.link.FrameHandler;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Finds out why a collective call does not end, and tells every rank. A rank that has waited for long, or has met a
 * foreign stamp, sends its recent history to the rank concerned. If that rank's own history differs, it sends a verdict
 * to all members. Calls that match never get here. Every method needs the engine's lock.
 *
 * <pre>
 * inquiry: | 16 | context: 8 | certain: 1 | entries: 1 | for each: number: 8, digest: 8, {@link Signature} |
 * verdict: | 17 | context: 8 | error class: 4 | message |
 * </pre>
 *
 * Fields are in the format of {@link DataOutputStream}.
 */
final class Inquiries implements FrameHandler {
    private static final int INQUIRY = 16;
    private static final int VERDICT = 17;

    /** Keeps a verdict within the shortest frame that a link may have, at three bytes a character. */
    private static final int LONGEST_MESSAGE = 2000;

    private final Engine engine;
    private final CollectiveServices services;

    Inquiries(Engine engine, CollectiveServices services) {
        this.engine = engine;
        this.services = services;
        engine.register(INQUIRY, this);
        engine.register(VERDICT, this);
    }

    /**
     * Asks a member to compare histories.
     *
     * @param certain whether a stamp has shown already that they differ
     */
    void ask(Circle circle, int rank, boolean certain) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (DataOutputStream out = header(bytes, INQUIRY, circle.id())) {
            List<Entry> entries = circle.history().recent();
            out.writeBoolean(certain);
            out.writeByte(entries.size());
            for (Entry entry : entries) {
                out.writeLong(entry.number());
                out.writeLong(entry.digest());
                entry.signature().writeTo(out);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        engine.activity().sendProbe(circle.worldRank(rank), bytes.toByteArray());
    }

    /** Makes the pending and all later collective calls on the communicator fail, on every member. */
    void condemn(Circle circle, MpiError verdict) {
        if (circle.failure() != null) {
            return;
        }
        circle.fail(verdict);
        byte[] frame = verdict(circle.id(), verdict);
        for (int rank = 0; rank < circle.size(); rank++) {
            if (rank != circle.rank()) {
                send(circle.worldRank(rank), frame);
            }
        }
    }

    @Override
    public void onFrame(Channel from, Frame frame) {
        if (frame.kind() == INQUIRY) {
            engine.activity().probeReceived();
        }
        try (DataInputStream in = new DataInputStream(new ByteArrayInputStream(frame.toArray(1)))) {
            Circle circle = services.circle(in.readLong());
            if (circle == null) {
                return; // Not made yet, or freed. A rank that still waits will ask again.
            }
            if (frame.kind() == VERDICT) {
                circle.fail(new MpiError(ErrorClass.of(in.readInt()), in.readUTF(), null));
            } else {
                answer(circle, from.rank(), in);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void answer(Circle circle, int asker, DataInputStream in) throws IOException {
        boolean certain = in.readBoolean();
        List<Entry> theirs = new ArrayList<>();
        for (int left = in.readUnsignedByte(); left > 0; left--) {
            theirs.add(new Entry(in.readLong(), in.readLong(), Signature.readFrom(in)));
        }
        MpiError known = circle.failure();
        if (known != null) {
            send(asker, verdict(circle.id(), known));
            return;
        }
        MpiError found = compare(circle, asker, theirs, certain);
        if (found != null) {
            condemn(circle, found);
        }
    }

    private @Nullable MpiError compare(Circle circle, int asker, List<Entry> theirs, boolean certain) {
        List<Entry> ours = circle.history().recent();
        if (ours.isEmpty() || theirs.isEmpty()) {
            return null;
        }
        boolean bothEnded = ours.getLast().signature().isFinalize() && theirs.getLast().signature().isFinalize();
        boolean differ = certain || (bothEnded && ours.getLast().number() != theirs.getLast().number());
        for (Entry their : theirs) {
            for (Entry our : ours) {
                if (our.number() == their.number() && our.digest() != their.digest()) {
                    differ = true;
                    if (!our.signature().equals(their.signature())) {
                        return differentCalls(circle, our, asker, their);
                    }
                }
            }
        }
        if (!differ) {
            return null;
        }
        return ErrorClass.OTHER.error(
                "the ranks have made different collective calls on %s: world rank %d has reached call %d, %s, and"
                        + " world rank %d call %d, %s, but they differed before",
                circle.name(),
                engine.rank(),
                ours.getLast().number(),
                ours.getLast().signature(),
                asker,
                theirs.getLast().number(),
                theirs.getLast().signature());
    }

    private MpiError differentCalls(Circle circle, Entry our, int asker, Entry their) {
        return our.signature()
                .errorAgainst(their.signature())
                .error(
                        "the ranks have made different collective calls on %s: as call %d, world rank %d called %s,"
                                + " but world rank %d called %s",
                        circle.name(),
                        our.number(),
                        engine.rank(),
                        our.signature().describeAgainst(their.signature()),
                        asker,
                        their.signature().describeAgainst(our.signature()));
    }

    private static byte[] verdict(long context, MpiError verdict) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (DataOutputStream out = header(bytes, VERDICT, context)) {
            String message = verdict.getMessage();
            out.writeInt(verdict.errorClass().code());
            out.writeUTF(message.substring(0, Math.min(message.length(), LONGEST_MESSAGE)));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }

    private static DataOutputStream header(ByteArrayOutputStream bytes, int kind, long context) throws IOException {
        DataOutputStream out = new DataOutputStream(bytes);
        out.writeByte(kind);
        out.writeLong(context);
        return out;
    }

    private void send(int worldRank, byte[] frame) {
        engine.channel(worldRank).send(frame);
    }
}
