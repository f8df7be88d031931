package casement.shm.segment;

import casement.os.Libc;
import casement.pmi.Host;
import java.io.Closeable;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.HexFormat;

/**
 * Shared memory as its creator sees it: a large, sparse range in which it reserves and discards pages. Other processes
 * {@linkplain Mapping#attach attach} it by its {@linkplain #descriptor() descriptor}.
 *
 * <pre>
 * 0       32             HEADER_BYTES                 size
 * +-------+--------------+------------------------------+
 * | nonce | unused       | the creator's to hand out    |
 * +-------+--------------+------------------------------+
 * </pre>
 */
public final class Segment implements Closeable {
    /** The bytes at the start that belong to the segment itself. */
    public static final long HEADER_BYTES = 16 << 10;

    /** The size and alignment of a range that can be one huge page. */
    public static final long HUGE_PAGE = 2 << 20;

    private static final String NAME_PREFIX = "casement-segment-";
    private static final int NONCE_BYTES = 16;

    private final Backing backing;
    private final Mapping mapping;
    private final SegmentDescriptor descriptor;
    private boolean closed;

    private Segment(Backing backing, Mapping mapping, SegmentDescriptor descriptor) {
        this.backing = backing;
        this.mapping = mapping;
        this.descriptor = descriptor;
    }

    /** Creates and maps a segment, of which only the header takes any space. */
    public static Segment create(Backend backend, long bytes) throws IOException {
        String nonce = HexFormat.of().formatHex(Host.randomBytes(NONCE_BYTES));
        Backing backing = backend.open(NAME_PREFIX + nonce);
        try {
            Libc.ftruncate(backing.descriptor(), bytes);
            backing.reserve(0, HEADER_BYTES);
            Mapping mapping = Mapping.of(backing.descriptor(), bytes);
            mapping.memory().copyFrom(Mapping.nonceBytes(nonce));
            return new Segment(backing, mapping, new SegmentDescriptor(nonce, bytes, backing.path()));
        } catch (IOException failure) {
            backing.unlink();
            Libc.close(backing.descriptor());
            throw failure;
        }
    }

    /** The whole segment. Only reserved ranges may be touched. */
    public MemorySegment memory() {
        return mapping.memory();
    }

    /** What a peer needs to attach this segment, until it is unlinked. */
    public SegmentDescriptor descriptor() {
        return descriptor;
    }

    /** How many more bytes the file system behind the segment can take. */
    public long spaceLeft() {
        return backing.spaceLeft();
    }

    /** Takes the pages of a range that is not reserved. They read as zeros, and touching them cannot fail. */
    public void reserve(long offset, long bytes) throws IOException {
        long done = reserveHugePages(offset, bytes);
        if (done < bytes) {
            backing.reserve(offset + done, bytes - done);
        }
    }

    /** Gives back the pages of a range, where the system can, in every process that maps them. */
    public synchronized void discard(long offset, long bytes) {
        if (closed) {
            return;
        }
        try {
            Libc.punchHole(backing.descriptor(), offset, bytes);
        } catch (IOException unsupported) {
            // Only a file system can refuse, and reserving a range of a file overwrites it with zeros.
        }
    }

    /** Removes the segment's name, so that nothing remains once its mappings have gone. Idempotent. */
    public void unlink() {
        backing.unlink();
    }

    /** Unlinks and unmaps the segment. No thread may use {@link #memory()} afterwards. Idempotent. */
    @Override
    public synchronized void close() throws IOException {
        if (!closed) {
            closed = true;
            unlink();
            Libc.close(backing.descriptor());
            mapping.detach();
        }
    }

    static boolean isSegmentName(String fileName) {
        return fileName.startsWith(NAME_PREFIX) && fileName.length() == NAME_PREFIX.length() + 2 * NONCE_BYTES;
    }

    /**
     * Covers as much of the range's start with huge pages as the kernel will, and returns how much that is. Taking,
     * touching in two processes and giving back 64 MiB then takes 10 ms instead of 100. Most systems turn huge pages
     * off for shared memory, but still collapse a range on request, provided that it holds a page.
     */
    private long reserveHugePages(long offset, long bytes) throws IOException {
        if (!backing.takesHugePages() || offset % HUGE_PAGE != 0) {
            return 0;
        }
        long done = 0;
        for (; bytes - done >= HUGE_PAGE; done += HUGE_PAGE) {
            MemorySegment page = memory().asSlice(offset + done, HUGE_PAGE);
            backing.reserve(offset + done, 1);
            page.set(ValueLayout.JAVA_BYTE, 0, (byte) 0);
            if (!Libc.madvise(page, Libc.MADV_COLLAPSE)) {
                break;
            }
        }
        return done;
    }
}
