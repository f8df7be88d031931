package casement.shm.segment;

import java.io.IOException;

/** The file behind a segment that this process created. It starts empty, and only its owner may open it. */
interface Backing {
    /** The open file. */
    int descriptor();

    /** Where other processes open the file. */
    String path();

    /** How many more bytes the file's own store can take, whatever the machine's memory allows. */
    long spaceLeft();

    /** Takes the space for a range, so that a later store cannot be a bus error. */
    void reserve(long offset, long bytes) throws IOException;

    /** Whether the file is memory that the kernel may gather into huge pages. */
    boolean takesHugePages();

    /** Removes the file's name, if it has one. */
    void unlink();
}
