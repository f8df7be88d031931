package casement.shm.link;

import static org.assertj.core.api.Assertions.assertThat;

import casement.link.Frame;
import casement.link.Link;
import java.lang.foreign.MemorySegment;
import java.util.Random;
import java.util.function.Consumer;

/** A numbered stream of frames of many lengths, which one end sends and the other checks byte for byte. */
final class Traffic implements Consumer<Frame> {
    private static final int PATTERN_STARTS = 251;
    private static final MemorySegment PATTERN = pattern();

    private final long seed;
    private final int maxFrame;
    private int sent;
    private volatile int received;

    Traffic(long seed, int maxFrame) {
        this.seed = seed;
        this.maxFrame = maxFrame;
    }

    int sent() {
        return sent;
    }

    int received() {
        return received;
    }

    /** Commits the next frame, unless the link is full. */
    boolean trySend(Link link) {
        Frame frame = link.claim(length(sent));
        if (frame == null) {
            return false;
        }
        frame.putBytes(0, PATTERN, sent % PATTERN_STARTS, frame.length());
        link.commit();
        sent++;
        return true;
    }

    @Override
    public void accept(Frame frame) {
        int number = received;
        MemorySegment actual = frame.memory().asSlice(frame.offset(0, frame.length()), frame.length());
        assertThat(actual.address() % Long.BYTES).isZero();
        assertThat(actual.mismatch(PATTERN.asSlice(number % PATTERN_STARTS, length(number))))
                .as("the first wrong byte of frame %d", number)
                .isEqualTo(-1);
        received = number + 1;
    }

    private int length(int number) {
        Random random = new Random(seed + number * 0x9E3779B97F4A7C15L);
        return switch (random.nextInt(16)) {
            case 0 -> maxFrame - random.nextInt(70);
            case 1 -> 1 + random.nextInt(maxFrame);
            case 2, 3 -> 990 + random.nextInt(70);
            default -> 1 + random.nextInt(130);
        };
    }

    private static MemorySegment pattern() {
        byte[] bytes = new byte[32 << 10];
        new Random(1).nextBytes(bytes);
        return MemorySegment.ofArray(bytes);
    }
}
