package casement.link;

import java.util.Arrays;

/** The channels that may have output to write or flush, so that a pass of the engine never visits the idle ones. */
final class Outbox {
    private Channel[] channels = new Channel[8];
    private int size;

    void add(Channel channel) {
        if (size == channels.length) {
            channels = Arrays.copyOf(channels, 2 * size);
        }
        channels[size++] = channel;
    }

    /** Writes and flushes what it can. Returns the number of frames written. */
    int service() {
        int work = 0;
        for (int i = 0; i < size; i++) {
            work += channels[i].service();
        }
        prune();
        return work;
    }

    boolean hasOutput() {
        prune();
        return size > 0;
    }

    private void prune() {
        for (int i = size - 1; i >= 0; i--) {
            if (!channels[i].hasOutput()) {
                channels[i].unlist();
                if (i != --size) {
                    channels[i] = channels[size];
                }
            }
        }
    }
}
