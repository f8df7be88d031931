package casement.os;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.BitSet;

/**
 * A core for each rank of a machine that has enough, to which a waiting thread can move itself.
 *
 * <p>Ranks are not bound, so that their compilers and their own threads may run anywhere. But two ranks that yield to
 * each other on one core look half idle, and a scheduler that packs light threads together leaves them there, at ten
 * times the latency. Moving binds the thread for an instant only.
 */
public final class HomeCore {
    /** For a rank that never moves. */
    public static final HomeCore NONE = new HomeCore(0, 0);

    /** The mask for 4,096 processors. */
    private static final int MASK_LONGS = 64;

    /** If the core is busy for some other reason, trying again and again would not help. */
    private static final long MIN_INTERVAL_NANOS = 2_000_000;

    private final int index;
    private final int ranks;
    private boolean possible;
    private long lastMove = System.nanoTime();

    /** The core of the rank with this index among the {@code ranks} on its machine. */
    public HomeCore(int index, int ranks) {
        this.index = index;
        this.ranks = ranks;
        this.possible = ranks > 1 && Platform.isLinux() && Platform.hasNativeAccess();
    }

    /** Moves the calling thread to the core, unless it has fewer to choose from than there are ranks. */
    public void moveThere(long now) {
        if (!possible || now - lastMove < MIN_INTERVAL_NANOS) {
            return;
        }
        lastMove = now;
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment allowed = arena.allocate(ValueLayout.JAVA_LONG, MASK_LONGS);
            Libc.getAffinity(allowed);
            BitSet cores = BitSet.valueOf(allowed.toArray(ValueLayout.JAVA_LONG));
            if (cores.cardinality() >= ranks) {
                int core = cores.nextSetBit(0);
                for (int skipped = 0; skipped < index; skipped++) {
                    core = cores.nextSetBit(core + 1);
                }
                MemorySegment only = arena.allocate(ValueLayout.JAVA_LONG, MASK_LONGS);
                only.setAtIndex(ValueLayout.JAVA_LONG, core / Long.SIZE, 1L << core);
                Libc.setAffinity(only);
                Libc.setAffinity(allowed);
            }
        } catch (IOException refused) {
            // A sandbox may forbid the calls. That costs only speed.
            possible = false;
        }
    }
}
