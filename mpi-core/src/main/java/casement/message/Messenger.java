package casement.message;

import static casement.message.MessageFrames.EAGER;
import static casement.message.MessageFrames.EAGER_HEADER;
import static casement.message.MessageFrames.LAST_KIND;
import static casement.message.MessageFrames.NO_TICKET;

import casement.error.ErrorClass;
import casement.error.MpiError;
import casement.group.RankSet;
import casement.link.Channel;
import casement.link.Engine;
import casement.link.Frame;
import casement.link.Operation;
import casement.memory.LibraryMemory;
import casement.settings.Setting;
import casement.type.Layout;
import casement.type.TypedBuffer;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * Sends and receives the messages of one process. Every method needs the engine's lock, and ranks count within their
 * context. The caller has checked ranks, tags and bounds. An operation may be over when it is returned.
 */
public final class Messenger {
    public static final int ANY_SOURCE = -1;
    public static final int ANY_TAG = -1;
    public static final int PROC_NULL = -2;

    /** How much a rank may push before it looks whether it has been told to stop. */
    private static final long BYTES_BETWEEN_LOOKS = 1 << 20;

    /** Enough to get past other messages, and few enough that a flood cannot keep a probe from returning. */
    private static final int PASSES_PER_POLL = 64;

    private final Engine engine;
    private final boolean threaded;
    private final UnexpectedStore store;
    private final Contexts contexts;
    private final Inbox inbox;
    private final Loans loans;
    private final AttachedBuffer attachedBuffer;
    private final @Nullable Peer[] peers;
    private final Spares<Send> spareSends = new Spares<>();
    private final Spares<Receive> spareReceives = new Spares<>();
    private long sentSinceLook;

    /**
     * Registers with an engine that has not been started.
     *
     * @param threaded whether one thread may call MPI while another is blocked in it
     */
    public Messenger(Engine engine, boolean threaded) {
        this.engine = engine;
        this.threaded = threaded;
        long limit = Math.min(Setting.UNEXPECTED_LIMIT.longValue(), Runtime.getRuntime().maxMemory() / 8);
        store = new UnexpectedStore(limit, engine.size());
        contexts = new Contexts(store);
        inbox = new Inbox(this, contexts, store);
        loans = new Loans(engine);
        attachedBuffer = new AttachedBuffer(engine);
        peers = new Peer[engine.size()];
        for (int kind = EAGER; kind <= LAST_KIND; kind++) {
            engine.register(kind, inbox);
        }
    }

    /** Needs no lock. */
    public Engine engine() {
        return engine;
    }

    public AttachedBuffer attachedBuffer() {
        return attachedBuffer;
    }

    /** Opens a context, with the messages that have come for it. All members agree on the id, and never reuse it. */
    public Context open(long id, RankSet ranks, String name) {
        Context context = contexts.get(id);
        context.open(ranks, name);
        return context;
    }

    /** Keeps an open context alive until one more {@link #close}. */
    public void retain(Context context) {
        context.users++;
    }

    /** Gives up a context. Its pending operations still finish. */
    public void close(Context context) {
        context.users--;
        contexts.removeIfSpent(context);
    }

    /**
     * Sends a short message if it can be copied into the link at once, and is not better lent. Makes no garbage.
     *
     * @param stamp carried to the receiver, but not matched
     * @return false if nothing was done
     */
    public boolean trySend(Context context, int dest, int tag, int stamp, MemorySegment from, long at, long bytes) {
        if (dest == PROC_NULL) {
            return true;
        }
        Peer receiver = peer(context.ranks().worldRank(dest));
        if (bytes > receiver.inlineLimit || receiver.refusesEager || loans.suits(receiver, from, bytes)) {
            return false;
        }
        Channel channel = receiver.channel;
        Frame frame = channel.claim(EAGER_HEADER + (int) bytes);
        if (frame == null) {
            return false;
        }
        frame.putBytes(EAGER_HEADER, from, at, bytes);
        MessageFrames.putEnvelope(frame, EAGER, context.id(), tag, stamp, NO_TICKET);
        channel.commit();
        channel.flush();
        sentSinceLook += UnexpectedStore.cost(bytes);
        return true;
    }

    /** Starts a standard send of plain bytes. */
    public Send send(Context context, int dest, int tag, int stamp, MemorySegment from, long at, long bytes) {
        return start(newSend(context, dest, tag, stamp, from, at, bytes, Layout.BYTES), false, false);
    }

    /** Starts a program's nonblocking send. Not for handlers. */
    public Operation startSend(
            SendMode mode, Context context, int dest, int tag, MemorySegment memory, long count, Layout layout) {
        if (sendAtOnce(mode, context, dest, tag, memory, count, layout)) {
            return Sent.INSTANCE;
        }
        return start(newSend(context, dest, tag, 0, memory, 0, count, layout), mode == SendMode.SYNCHRONOUS, false);
    }

    /** Starts a standard send whose buffer may be reused at once. */
    public Operation sendCopy(Context context, int dest, int tag, MemorySegment memory, long count, Layout layout) {
        if (dest == PROC_NULL
                || (layout.isDense() && trySend(context, dest, tag, 0, memory, 0, count * layout.size()))) {
            return Sent.INSTANCE;
        }
        Send send = newSend(context, dest, tag, 0, memory, 0, count, layout);
        send.payload.detach();
        return start(send, false, false);
    }

    /** A program's blocking send, which makes no garbage. Not for handlers. */
    public void sendAndWait(
            SendMode mode, Context context, int dest, int tag, MemorySegment memory, long count, Layout layout) {
        if (!sendAtOnce(mode, context, dest, tag, memory, count, layout)) {
            Send send = newSend(context, dest, tag, 0, memory, 0, count, layout);
            start(send, mode == SendMode.SYNCHRONOUS, true).await();
            MpiError failure = send.failure();
            recycle(send);
            MpiError.throwIfAny(failure);
        }
    }

    /** Posts a receive of plain bytes. */
    public Receive receive(Context context, int source, int tag, MemorySegment into, long at, long bytes) {
        return receive(context, source, tag, into, at, bytes, Layout.BYTES);
    }

    /** Posts a receive for which the caller waits at once, so that a short one needs no pin. */
    public Receive receive(
            Context context, int source, int tag, MemorySegment into, long at, long count, Layout layout) {
        Receive receive = newReceive(context, source, tag);
        receive.payload.set(into, at, count, layout);
        if (LibraryMemory.needsPinWhileBlocked(into, receive.payload.bytes())) {
            receive.payload.pin();
        }
        receive.start();
        return receive;
    }

    /** Posts a receive. */
    public Receive receive(Context context, int source, int tag, TypedBuffer into) {
        Receive receive = newReceive(context, source, tag);
        receive.hold(into);
        receive.start();
        return receive;
    }

    /** Receives a message that {@link #claim} has set aside. */
    public Receive receive(Envelope message, TypedBuffer into) {
        Receive receive = newReceive(message.context, ANY_SOURCE, ANY_TAG);
        receive.hold(into);
        receive.take(message);
        return receive;
    }

    /** Takes back a receive that is over and that nothing refers to any more, to spare the next one its garbage. */
    public void recycle(Receive receive) {
        spareReceives.put(receive);
    }

    /** As {@link #recycle(Receive)}. */
    public void recycle(Send send) {
        spareSends.put(send);
    }

    /** The oldest unexpected message that matches, which stays queued. */
    @Nullable Envelope peek(Context context, int source, int tag) {
        return context.unexpected.findMessage(context.worldRankOrAny(source), tag);
    }

    /** Takes in what has arrived, and returns the oldest match, which stays queued. Not for handlers. */
    public @Nullable Envelope poll(Context context, int source, int tag) {
        Envelope message = peek(context, source, tag);
        for (int pass = 0; message == null && pass < PASSES_PER_POLL && engine.progress() > 0; pass++) {
            message = peek(context, source, tag);
        }
        return message;
    }

    /** Waits for a message that matches, which stays queued. Not for handlers. */
    public Envelope probe(Context context, int source, int tag) {
        return new Probe(this, context, source, tag).await();
    }

    /** Takes a queued message out of matching, for {@link #receive(Envelope, TypedBuffer)}. */
    public void claim(Envelope message) {
        message.context.unexpected.remove(message.entry);
    }

    /**
     * Every rank has called {@code Finalize}: cancels what is unmatched. A receive that is under way keeps its pin, as
     * its sender may still write.
     */
    public void shutdown() {
        inbox.close();
        for (Context context : contexts.all()) {
            for (Receive left = context.posted.oldest(); left != null; left = context.posted.oldest()) {
                left.cancel();
            }
        }
        for (Peer peer : peers) {
            if (peer != null) {
                for (Send left : peer.sends.holders()) {
                    left.abandon(null);
                }
            }
        }
    }

    /** Call it before sending: a rank that only sends would otherwise never read its links. Not for handlers. */
    public void lookIfDue() {
        if (sentSinceLook > BYTES_BETWEEN_LOOKS) {
            sentSinceLook = 0;
            engine.progress();
        }
    }

    Peer peer(int worldRank) {
        Peer peer = peers[worldRank];
        return peer != null ? peer : connect(worldRank);
    }

    Contexts contexts() {
        return contexts;
    }

    UnexpectedStore store() {
        return store;
    }

    Loans loans() {
        return loans;
    }

    /** The error for a wait whose every possible sender has called {@code Finalize}. Asks one of them at a time. */
    @Nullable MpiError whyNothingCanCome(Context context, int source, int tag) {
        RankSet senders = source == ANY_SOURCE ? context.ranks() : context.ranks().select(source);
        boolean onlySelf = senders.size() == 1 && senders.contains(engine.rank());
        if (onlySelf || (threaded && senders.contains(engine.rank()))) {
            return null;
        }
        for (int i = 0; i < senders.size(); i++) {
            int sender = senders.worldRank(i);
            if (sender != engine.rank() && !engine.departures().hasFinalized(sender)) {
                return null;
            }
        }
        return ErrorClass.OTHER.error(
                "no message can come from %s: %s has called MPI.Finalize",
                context.describe(source, tag), source == ANY_SOURCE ? "every other rank" : "that rank");
    }

    private Peer connect(int worldRank) {
        Peer peer = new Peer(engine, worldRank);
        peers[worldRank] = peer;
        return peer;
    }

    /** Does a program's send if it needs no {@link Send} to wait for, and says whether it did. */
    private boolean sendAtOnce(
            SendMode mode, Context context, int dest, int tag, MemorySegment memory, long count, Layout layout) {
        lookIfDue();
        long bytes = count * layout.size();
        if (mode == SendMode.BUFFERED && dest != PROC_NULL) {
            attachedBuffer.requireRoom(bytes);
            attachedBuffer.charge(sendCopy(context, dest, tag, memory, count, layout), bytes);
            return true;
        }
        return mode != SendMode.SYNCHRONOUS && layout.isDense() && trySend(context, dest, tag, 0, memory, 0, bytes);
    }

    private Send newSend(
            Context context, int dest, int tag, int stamp, MemorySegment memory, long at, long count, Layout layout) {
        Peer receiver = peer(dest == PROC_NULL ? engine.rank() : context.ranks().worldRank(dest));
        Send send = spareSends.take();
        if (send == null) {
            send = new Send(this, context, receiver);
        }
        send.address(context, receiver, dest, tag, stamp);
        send.payload.set(memory, at, count, layout);
        return send;
    }

    private Send start(Send send, boolean synchronous, boolean attended) {
        sentSinceLook += UnexpectedStore.cost(send.payload.bytes());
        send.start(synchronous, attended);
        return send;
    }

    private Receive newReceive(Context context, int source, int tag) {
        Receive receive = spareReceives.take();
        if (receive == null) {
            receive = new Receive(this, context);
        }
        receive.address(context, source, tag);
        return receive;
    }
}
