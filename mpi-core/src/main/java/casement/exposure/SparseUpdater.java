package casement.exposure;

import casement.memory.Bytes;
import casement.type.Element;
import casement.type.Layout;
import casement.type.RunCursor;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * Accumulates with derived datatypes, a stage at a time and without allocating. Long runs of the target are updated in
 * place. Short ones are gathered, updated together and scattered again, under all the stripes of their span: two tight
 * copies cost a tenth of what a call of a kernel for each run does.
 */
public final class SparseUpdater {
    /** Both stages and the data stay in the first-level cache. */
    private static final int STAGE_BYTES = 8192;

    private static final long LONG_RUN_BYTES = 256;
    private static final ThreadLocal<SparseUpdater> OF_THREAD = ThreadLocal.withInitial(SparseUpdater::new);

    private final RunCursor reader = new RunCursor();
    private final RunCursor writer = new RunCursor();
    private final RunCursor originRuns = new RunCursor();
    private final RunCursor resultRuns = new RunCursor();
    private final MemorySegment operandStage = MemorySegment.ofArray(new long[STAGE_BYTES / Long.BYTES]);
    private final MemorySegment oldStage = MemorySegment.ofArray(new long[STAGE_BYTES / Long.BYTES]);

    private SparseUpdater() {}

    public static SparseUpdater ofThread() {
        return OF_THREAD.get();
    }

    /**
     * Updates {@code count} items of a layout whose elements have no padding. The caller has checked the bounds.
     *
     * @param origin an operand for each element, or null if the opcode has none
     * @param result room for the old elements, or null if the action returns none
     */
    public void update(
            Opcode opcode,
            Mapping target,
            long offset,
            long position,
            long count,
            Layout layout,
            @Nullable MemorySegment origin,
            long originCount,
            Layout from,
            @Nullable MemorySegment result,
            long resultCount,
            Layout to) {
        boolean inPlace = layout.isDense() || layout.meanRun() >= LONG_RUN_BYTES;
        boolean packsOrigin = origin != null && !from.isDense();
        boolean unpacksResult = result != null && !to.isDense();
        reader.start(layout, count);
        if (packsOrigin) {
            originRuns.start(from, originCount);
        }
        if (unpacksResult) {
            resultRuns.start(to, resultCount);
        }
        int stripes = 0;
        if (!inPlace) {
            long start = layout.spanStart(count);
            stripes = Stripes.covering(position + start, layout.spanEnd(count) - start);
            writer.start(layout, count);
        }
        MemorySegment operands = packsOrigin ? operandStage : origin;
        MemorySegment results = unpacksResult ? oldStage : result;
        for (long done = 0; reader.remaining() > 0; done += STAGE_BYTES) {
            long bytes = Math.min(reader.remaining(), STAGE_BYTES);
            if (origin != null && packsOrigin) {
                originRuns.pack(origin, 0, operandStage, 0, bytes);
            }
            long operandsAt = packsOrigin ? 0 : done;
            long resultsAt = unpacksResult ? 0 : done;
            if (inPlace) {
                updateRuns(opcode, target, offset, position, bytes, operands, operandsAt, results, resultsAt);
            } else {
                updateGathered(opcode, target, offset, stripes, bytes, operands, operandsAt);
            }
            if (result != null && unpacksResult) {
                resultRuns.unpack(result, 0, oldStage, 0, bytes);
            } else if (result != null && !inPlace) {
                Bytes.copy(oldStage, 0, result, done, bytes);
            }
        }
    }

    private void updateRuns(
            Opcode opcode,
            Mapping target,
            long offset,
            long position,
            long bytes,
            @Nullable MemorySegment operands,
            long operandsAt,
            @Nullable MemorySegment results,
            long resultsAt) {
        for (long done = 0; reader.next(bytes - done); done += reader.blockLength() * reader.blocks()) {
            Updater.update(
                    opcode,
                    target.stripes(),
                    target.segment(),
                    offset + reader.offset(),
                    position + reader.offset(),
                    reader.blockLength(),
                    reader.stride(),
                    reader.blocks(),
                    operands,
                    operandsAt + done,
                    results,
                    resultsAt + done);
        }
    }

    /** Leaves the old elements in their stage. */
    private void updateGathered(
            Opcode opcode,
            Mapping target,
            long offset,
            int stripes,
            long bytes,
            @Nullable MemorySegment operands,
            long operandsAt) {
        Element element = opcode.element();
        target.stripes().acquireAll(stripes);
        try {
            reader.pack(target.segment(), offset, oldStage, 0, bytes);
            if (operands != null) {
                long elements = bytes >>> Integer.numberOfTrailingZeros(element.extent());
                opcode.operator().combine(element, operands, operandsAt, oldStage, 0, operandStage, 0, elements);
                writer.unpack(target.segment(), offset, operandStage, 0, bytes);
            }
        } finally {
            target.stripes().releaseAll(stripes);
        }
    }
}
