package casement.protocol;

import casement.diagnosis.Ledger;
import casement.exposure.Exposure;
import casement.link.Channel;
import casement.link.Engine;
import casement.link.Frame;
import casement.link.FrameHandler;
import casement.link.Waiting;
import java.util.function.Supplier;
import org.agrona.collections.Int2ObjectHashMap;

/** A process's end of the protocol: routes incoming frames to windows and endpoints. Methods need the engine's lock. */
public final class Protocol implements FrameHandler {
    /** A window that this rank serves, with a session for each channel that has used it. */
    private record Served(Exposure exposure, Int2ObjectHashMap<Session> sessions) {}

    private final Engine engine;
    private final IdTable<Served> windows = new IdTable<>();
    private final IdTable<Replies> origins = new IdTable<>();

    public Protocol(Engine engine) {
        this.engine = engine;
        for (int kind = Frames.WORDS; kind <= Frames.SIGNAL; kind++) {
            engine.register(kind, this);
        }
        engine.register(Frames.REPLY, this);
        engine.register(Frames.FAILED, this);
    }

    /** Starts serving a window, and returns the id by which origins name it. */
    public int serve(Exposure exposure) {
        return windows.add(new Served(exposure, new Int2ObjectHashMap<>()));
    }

    /** Stops serving a window that no origin uses any more. */
    public void withdraw(int windowId) {
        windows.remove(windowId);
    }

    /**
     * Opens the origin's side towards one rank's window. It opens no connection yet.
     *
     * @param windowId what {@link #serve} returned at that rank
     * @param sharesHeap whether the rank may be asked to read and write this process's heap
     * @param mayRefuse whether an operation that has passed the origin's checks can still fail at the rank
     */
    public ProtocolEndpoint connect(
            Channel channel, int windowId, boolean sharesHeap, boolean mayRefuse, Supplier<String> windowName) {
        Replies replies = new Replies(engine, channel, windowId, windowName);
        Sender sender = new Sender(channel, windowId, origins.add(replies), replies);
        return new ProtocolEndpoint(engine, sender, replies, sharesHeap, mayRefuse);
    }

    /** Closes an endpoint that has nothing outstanding. */
    public void disconnect(ProtocolEndpoint endpoint) {
        origins.remove(endpoint.id());
    }

    /** Says which origins hold the lock of a window that this rank serves. Only this side knows of a grant at once. */
    public void writeTo(Ledger ledger, int windowId) {
        for (Session session : windows.get(windowId).sessions.values()) {
            session.writeTo(ledger, new Waiting.Lock(engine.rank(), windowId));
        }
    }

    @Override
    public void onFrame(Channel from, Frame frame) {
        int kind = frame.kind();
        if (kind >= Frames.REPLY) {
            origins.get(frame.getInt(Frames.REPLY_ENDPOINT_OFFSET)).onAnswer(from, kind, frame);
            return;
        }
        int windowId = frame.getInt(Frames.WINDOW_OFFSET);
        if (kind == Frames.NUDGE && !hasSession(windowId, from)) {
            // No reply vouches for a nudge, so it can arrive when its window is gone, or another has taken the id.
            return;
        }
        Served window = windows.get(windowId);
        Session session = window.sessions.get(from.id());
        if (session == null) {
            session = new Session(engine, window.exposure, from, frame.getInt(Frames.ENDPOINT_OFFSET));
            window.sessions.put(from.id(), session);
        }
        session.onFrame(kind, frame);
    }

    private boolean hasSession(int windowId, Channel from) {
        Served window = windows.find(windowId);
        return window != null && window.sessions.containsKey(from.id());
    }
}
