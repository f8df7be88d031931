package casement.feed;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.concurrent.locks.LockSupport;

/**
 * A ring of {@link Entry entries} in a mapped file, from a rank to the agent on its host. Unlike a buffer in front of
 * a socket, it keeps everything up to the last call when the rank is killed. One thread at a time may write, and one
 * read.
 *
 * <pre>
 * 0     wanted    PROFILE | TRACE
 * 128   written   bytes so far, always at the end of an entry; stored with release
 * 256   taken     bytes so far; stored with release
 * 384   the ring, of CAPACITY bytes; an entry may wrap around
 * </pre>
 */
public final class Feed {
    /** The variable in which the agent names a rank's file. */
    public static final String VARIABLE = "CASEMENT_FEED";

    /** The interceptor that a rank with a feed installs. */
    public static final String WRITER = "casement.profile.Recorder";

    /** The launcher wants sums at the end. */
    public static final int PROFILE = 1;

    /** The launcher wants each call. */
    public static final int TRACE = 2;

    private static final long WRITTEN_OFFSET = 128;
    private static final long TAKEN_OFFSET = 256;
    private static final int RING_OFFSET = 384;
    private static final int CAPACITY = 256 << 10;
    private static final long FULL_PAUSE_NS = 200_000;
    private static final VarHandle WORD = JAVA_LONG.varHandle();

    private final MemorySegment file;
    private final ByteBuffer encoded = ByteBuffer.allocate(Entry.MAX_BYTES);

    /** Maps a file that {@link #create} has made. */
    public Feed(Path path) throws IOException {
        try (FileChannel channel = FileChannel.open(path, StandardOpenOption.READ, StandardOpenOption.WRITE)) {
            file = channel.map(FileChannel.MapMode.READ_WRITE, 0, RING_OFFSET + CAPACITY, Arena.ofAuto());
        }
    }

    /** Makes the file. All of it is written, so that a full disk shows now and not as a fault in a rank. */
    public static Feed create(Path path, int wanted) throws IOException {
        Feed feed = new Feed(Files.write(path, new byte[RING_OFFSET + CAPACITY]));
        feed.file.set(JAVA_LONG, 0, wanted);
        return feed;
    }

    /** Tells whether the launcher wants {@link #PROFILE} or {@link #TRACE}. */
    public boolean wants(int product) {
        return (file.get(JAVA_LONG, 0) & product) != 0;
    }

    /** Appends an entry. While the ring is full this waits, so a fast rank is slowed down and nothing is dropped. */
    public void write(Entry entry) {
        entry.writeTo(encoded.clear());
        int length = encoded.position();
        long written = (long) WORD.getAcquire(file, WRITTEN_OFFSET);
        while (written + length - (long) WORD.getAcquire(file, TAKEN_OFFSET) > CAPACITY) {
            LockSupport.parkNanos(FULL_PAUSE_NS);
        }
        int at = (int) (written % CAPACITY);
        int first = Math.min(length, CAPACITY - at);
        MemorySegment.copy(encoded.array(), 0, file, JAVA_BYTE, (long) RING_OFFSET + at, first);
        MemorySegment.copy(encoded.array(), first, file, JAVA_BYTE, RING_OFFSET, length - first);
        WORD.setRelease(file, WRITTEN_OFFSET, written + length);
    }

    /** Removes and returns all the entries that are waiting, for {@link Entry#readFrom}. */
    public byte[] take() {
        long taken = (long) WORD.getAcquire(file, TAKEN_OFFSET);
        byte[] entries = new byte[(int) ((long) WORD.getAcquire(file, WRITTEN_OFFSET) - taken)];
        if (entries.length > 0) {
            int at = (int) (taken % CAPACITY);
            int first = Math.min(entries.length, CAPACITY - at);
            MemorySegment.copy(file, JAVA_BYTE, (long) RING_OFFSET + at, entries, 0, first);
            MemorySegment.copy(file, JAVA_BYTE, RING_OFFSET, entries, first, entries.length - first);
            WORD.setRelease(file, TAKEN_OFFSET, taken + entries.length);
        }
        return entries;
    }
}
