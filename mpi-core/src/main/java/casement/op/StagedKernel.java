package casement.op;

import casement.memory.Bytes;
import casement.memory.RawAccess;
import casement.memory.Template;
import casement.type.Element;
import casement.type.Layout;
import casement.type.Strided;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandles;
import java.lang.ref.Reference;
import org.jspecify.annotations.Nullable;

/**
 * Applies one operator to one type of element: in place where {@link RawAccess} allows that, and else by way of two
 * small arrays.
 *
 * <p>The three extra copies stay in the first-level cache, and buy a loop that does not depend on the kinds of segment
 * and is quick from its first run. A loop over segments takes over 100 ns an element until it has been fully compiled.
 */
abstract class StagedKernel {
    /** The constants of one copy of {@link ScalarKernel}. */
    record Subject(Operator operator, Element element) {
        static final Subject TEMPLATE = new Subject(Operator.SUM, Element.LONG);
    }

    private static final int STAGE_BYTES = 4096;

    private static final class Stage {
        static final ThreadLocal<Stage> OF_THREAD = ThreadLocal.withInitial(Stage::new);

        final long[] leftWords = new long[STAGE_BYTES / Long.BYTES];
        final long[] rightWords = new long[STAGE_BYTES / Long.BYTES];
        final MemorySegment left = MemorySegment.ofArray(leftWords);
        final MemorySegment right = MemorySegment.ofArray(rightWords);
    }

    private static final class Source {
        static final Template<StagedKernel> TEMPLATE =
                new Template<>(MethodHandles.lookup(), StagedKernel.class, ScalarKernel.class);
    }

    private final Element element;
    private final long trailingPadding;

    StagedKernel(Element element) {
        this.element = element;
        this.trailingPadding = element.extent() - Layout.of(element).trueExtent();
    }

    static StagedKernel of(Operator operator, Element element) {
        return Source.TEMPLATE.specialize(new Subject(operator, element));
    }

    /** Sets {@code right = left op right} for all the elements in the first {@code words} of the arrays. */
    abstract void run(long[] left, long[] right, int words);

    /**
     * Sets {@code out = left op right} over so many bytes of elements, at bases and addresses that have been checked.
     */
    abstract void run(
            @Nullable Object left,
            long leftAt,
            @Nullable Object right,
            long rightAt,
            @Nullable Object out,
            long outAt,
            int bytes);

    @SuppressWarnings("ReachabilityFenceUsage") // A raw access cannot throw, so its fence needs no finally.
    final void combine(
            MemorySegment left,
            long leftAt,
            MemorySegment right,
            long rightAt,
            MemorySegment out,
            long outAt,
            long bytes) {
        long touched = bytes - trailingPadding;
        if (!RawAccess.canRead(left, leftAt, touched)
                || !RawAccess.canRead(right, rightAt, touched)
                || !RawAccess.canWrite(out, outAt, touched)) {
            combineStaged(left, leftAt, right, rightAt, out, outAt, bytes);
            return;
        }
        for (long done = 0; done < bytes; done += Combiner.CHUNK_BYTES) {
            run(
                    RawAccess.base(left),
                    RawAccess.address(left) + leftAt + done,
                    RawAccess.base(right),
                    RawAccess.address(right) + rightAt + done,
                    RawAccess.base(out),
                    RawAccess.address(out) + outAt + done,
                    (int) Math.min(bytes - done, Combiner.CHUNK_BYTES));
        }
        Reference.reachabilityFence(left);
        Reference.reachabilityFence(right);
        Reference.reachabilityFence(out);
    }

    private void combineStaged(
            MemorySegment left,
            long leftAt,
            MemorySegment right,
            long rightAt,
            MemorySegment out,
            long outAt,
            long bytes) {
        Stage stage = Stage.OF_THREAD.get();
        for (long done = 0; done < bytes; done += STAGE_BYTES) {
            int chunk = (int) Math.min(bytes - done, STAGE_BYTES);
            Bytes.copy(left, leftAt + done, stage.left, 0, chunk - trailingPadding);
            Bytes.copy(right, rightAt + done, stage.right, 0, chunk - trailingPadding);
            run(stage.leftWords, stage.rightWords, Math.ceilDiv(chunk, Long.BYTES));
            copyElements(element, stage.right, 0, out, outAt + done, chunk);
        }
    }

    /** Copies the elements that span {@code bytes}, without their padding. */
    static void copyElements(
            Element element, MemorySegment from, long fromAt, MemorySegment to, long toAt, long bytes) {
        int extent = element.extent();
        if (element.size() == extent) {
            Bytes.copy(from, fromAt, to, toAt, bytes);
        } else {
            int index = element.indexOffset();
            Strided.copy(from, fromAt, extent, to, toAt, extent, element.value().size(), bytes / extent);
            Strided.copy(from, fromAt + index, extent, to, toAt + index, extent, Integer.BYTES, bytes / extent);
        }
    }
}
