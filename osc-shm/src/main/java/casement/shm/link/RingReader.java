package casement.shm.link;

import casement.link.Frame;
import java.lang.foreign.MemorySegment;
import java.util.function.Consumer;
import org.agrona.MutableDirectBuffer;
import org.agrona.concurrent.AtomicBuffer;
import org.agrona.concurrent.MessageHandler;
import org.agrona.concurrent.ringbuffer.OneToOneRingBuffer;
import org.agrona.concurrent.ringbuffer.RecordDescriptor;

/** The receiving end of a {@link Ring}. Not thread-safe. */
final class RingReader implements MessageHandler {
    private final MemorySegment ring;
    private final OneToOneRingBuffer records;
    private final AtomicBuffer buffer;
    private final AtomicBuffer watchedWord;
    private final Consumer<Frame> receiver;
    private final Frame frame = new Frame();
    private int nextRecord;

    RingReader(MemorySegment ring, Consumer<Frame> receiver) {
        this.ring = ring;
        this.receiver = receiver;
        records = Ring.records(ring);
        buffer = records.buffer();
        watchedWord = Ring.watchedWord(ring);
    }

    /**
     * Delivers the frames of one record, and returns false if the ring was empty. Looking for a second record would
     * wait for a cache line, and so delay the caller's answer to the first.
     */
    boolean poll() {
        if (!hasInput()) {
            return false;
        }
        // A read ends with the buffer, so it finds nothing when padding there hides a record at the start.
        int read;
        do {
            read = records.read(this, 1);
            nextRecord = (int) records.consumerPosition() & (records.capacity() - 1);
        } while (read == 0 && hasInput());
        return true;
    }

    /** Whether {@link #poll} would find something. */
    boolean hasInput() {
        return buffer.getIntVolatile(RecordDescriptor.lengthOffset(nextRecord)) > 0;
    }

    /** Tells the sender whether this end is being polled. */
    void setWatched(boolean watched) {
        watchedWord.putLongVolatile(0, watched ? 1 : 0);
    }

    @Override
    public void onMessage(int typeId, MutableDirectBuffer sameBuffer, int start, int paddedLength) {
        int end = start + Ring.usedBytes(typeId);
        int at = start;
        int length = Ring.firstFrameBytes(typeId);
        while (true) {
            receiver.accept(frame.wrap(ring, at, length));
            at += Ring.padded(length);
            if (at >= end) {
                return;
            }
            length = buffer.getInt(at);
            at += Ring.LENGTH_BYTES;
        }
    }
}
