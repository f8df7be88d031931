package casement.op;

import casement.memory.Template;
import casement.type.Element;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandles;
import java.util.concurrent.locks.LockSupport;

/**
 * Prepares vector kernels in the background.
 *
 * <p>Until the optimising compiler has seen it, Vector API code allocates an object for each vector and is dozens of
 * times slower than a scalar loop; on a processor that lacks an instruction it stays so. So a short-lived thread runs
 * each new kernel on scratch memory, and hands it over only once it is seen to be fast. The program never runs the slow
 * form.
 */
public final class VectorTrainer implements Runnable {
    /** Training takes about 0.15 s of a core, and the first time twice that. This much work earns it. */
    private static final long HOT_BYTES = 64 << 10;

    private static final long HOT_BYTES_WHEN_CROWDED = 256 << 20;
    private static final int SCRATCH_BYTES = 4096;

    /** Calls without data count towards compiling the kernel, but not the API's slow helpers, which would go first. */
    private static final int EMPTY_CALLS_PER_ROUND = 1500;

    /** Real vector instructions take under 2 ns a step, and their emulation over 20 ns. */
    private static final long MAX_NANOS_PER_STEP = 5;

    /**
     * The pause after each round grows by this much, so that a trainer gives up after 20 s, nearly all of it asleep.
     */
    private static final long PAUSE_GROWTH_NANOS = 500_000;

    private static final int ROUNDS = 280;

    private static volatile long hotBytes = HOT_BYTES;

    /** Initialised by the first trainer, so that no thread of the program waits for the module. */
    private static final class Api {
        static final boolean AVAILABLE = VectorModule.load();
        static final Template<SegmentKernel> TEMPLATE =
                new Template<>(MethodHandles.lookup(), SegmentKernel.class, VectorKernel.class);
    }

    private final Combiner combiner;

    VectorTrainer(Combiner combiner) {
        this.combiner = combiner;
    }

    /** Trains only for much more work from now on, because the machine has fewer cores than ranks. */
    public static void spareTheCores() {
        hotBytes = HOT_BYTES_WHEN_CROWDED;
    }

    /** Returns how many bytes a variant must have combined to be worth a vector kernel. */
    static long hotBytes() {
        return hotBytes;
    }

    /** Starts training, unless the variant is one that vectors cannot serve. */
    static void submit(Combiner combiner) {
        if (suits(combiner.variant().element())) {
            Thread.ofPlatform().name("casement-vector-trainer").daemon().start(new VectorTrainer(combiner));
        }
    }

    /** A vector would write the padding of a pair that has some. */
    static boolean suits(Element element) {
        return element.size() == element.extent() && element != Element.PACKED;
    }

    static boolean isAvailable() {
        return Api.AVAILABLE;
    }

    static SegmentKernel untrained(Variant variant) {
        return Api.TEMPLATE.specialize(variant);
    }

    @Override
    public void run() {
        if (!isAvailable()) {
            return;
        }
        Variant variant = combiner.variant();
        SegmentKernel kernel = untrained(variant);
        MemorySegment left = variant.left().allocate(SCRATCH_BYTES);
        MemorySegment right = variant.right().allocate(SCRATCH_BYTES);
        MemorySegment out = variant.out().allocate(SCRATCH_BYTES);
        for (int round = 0; round < ROUNDS; round++) {
            for (int call = 0; call < EMPTY_CALLS_PER_ROUND; call++) {
                kernel.run(left, 0, right, 0, out, 0, 0);
            }
            // Once to fill the caches, which the pause has emptied, and once against the clock.
            kernel.run(left, 0, right, 0, out, 0, SCRATCH_BYTES);
            long start = System.nanoTime();
            kernel.run(left, 0, right, 0, out, 0, SCRATCH_BYTES);
            if (System.nanoTime() - start <= MAX_NANOS_PER_STEP * (SCRATCH_BYTES / kernel.step)) {
                combiner.adopt(kernel);
                return;
            }
            LockSupport.parkNanos(round * PAUSE_GROWTH_NANOS);
        }
    }
}
