package casement.shm.segment;

import casement.os.Libc;
import casement.os.Platform;
import java.io.File;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.charset.StandardCharsets;

/** One process's mapping of a whole segment. It holds no descriptor, and outlives the segment's creator. */
public final class Mapping {
    private final MemorySegment memory;
    private boolean detached;

    private Mapping(MemorySegment memory) {
        this.memory = memory;
    }

    /**
     * Maps the segment that a descriptor describes, and proves that it is that one by reading its nonce.
     *
     * @throws IOException if this process cannot reach it, as from another machine or container
     */
    public static Mapping attach(SegmentDescriptor descriptor) throws IOException {
        // In another container the same path may be an unrelated process's file, which must not even be opened.
        File file = new File(descriptor.path());
        if (!file.isFile() || file.length() != descriptor.bytes()) {
            throw new IOException(descriptor.path() + " is not a segment that this process can see");
        }
        int opened = Libc.open(descriptor.path());
        Mapping mapping;
        try {
            mapping = of(opened, descriptor.bytes());
        } finally {
            Libc.close(opened);
        }
        MemorySegment nonce = nonceBytes(descriptor.nonce());
        if (mapping.memory.asSlice(0, nonce.byteSize()).mismatch(nonce) >= 0) {
            mapping.detach();
            throw new IOException(descriptor.path() + " is another segment here");
        }
        return mapping;
    }

    static Mapping of(int descriptor, long bytes) throws IOException {
        // Huge pages need an aligned address, so a larger trial mapping finds a free one.
        MemorySegment trial = Libc.mmap(descriptor, bytes + Segment.HUGE_PAGE, 0);
        Libc.munmap(trial);
        MemorySegment memory = Libc.mmap(descriptor, bytes, (trial.address() + Segment.HUGE_PAGE) & -Segment.HUGE_PAGE);
        if (Platform.isLinux()) {
            // A core dump would otherwise give every hole a page.
            Libc.madvise(memory, Libc.MADV_DONTDUMP);
        }
        return new Mapping(memory);
    }

    static MemorySegment nonceBytes(String nonce) {
        return MemorySegment.ofArray(nonce.getBytes(StandardCharsets.US_ASCII));
    }

    /** The segment's memory. Only the ranges that its creator has reserved may be touched. */
    public MemorySegment memory() {
        return memory;
    }

    /** Unmaps the segment. No thread may use {@link #memory()} afterwards. Idempotent. */
    public synchronized void detach() throws IOException {
        if (!detached) {
            detached = true;
            Libc.munmap(memory);
        }
    }
}
