package casement.protocol;

import casement.error.MpiError;
import casement.memory.Buffers;
import casement.memory.Bytes;
import casement.memory.Words;
import casement.osc.Completion;
import casement.osc.Delivery;
import casement.type.Layout;
import casement.type.TypedBuffer;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What one endpoint's finished operations leave for the next flush: a failure to report, and results for memory that
 * only the caller's thread may touch. Needs the engine's lock.
 */
final class Outcomes {
    private final List<Completion> failedRequests = new ArrayList<>();
    private final List<Delivery> undelivered = new ArrayList<>();
    private @Nullable MpiError firstFailure;

    /** Ends an operation that returns one word. */
    void finishWord(
            @Nullable MpiError failure,
            long word,
            int width,
            @Nullable Object result,
            @Nullable Completion completion) {
        Delivery delivery = null;
        if (failure == null && result != null) {
            try {
                Words.write(result, width, word);
            } catch (WrongThreadException confined) {
                delivery = stage(word, width, result);
            } catch (MpiError | IllegalStateException closed) {
                failure = MpiError.from(closed);
            }
        } else if (completion != null) {
            completion.setValue(word);
        }
        end(failure, delivery, completion);
    }

    /** Ends any operation. */
    void finish(@Nullable MpiError failure, @Nullable Delivery delivery, @Nullable Completion completion) {
        try {
            end(failure, failure != null || delivery == null || delivery.deliver() ? null : delivery, completion);
        } catch (IllegalStateException closed) {
            fail(MpiError.from(closed), completion);
        }
    }

    void fail(MpiError failure, @Nullable Completion completion) {
        end(failure, null, completion);
    }

    /**
     * Delivers the results that this thread may write, and forgets what requests have reported. Each new operation
     * calls it, since a long epoch, or one that only waits for requests, has no flush to keep these from piling up.
     */
    void tidy() {
        if (!undelivered.isEmpty()) {
            undelivered.removeIf(this::deliver);
        }
        while (!failedRequests.isEmpty() && !failedRequests.getLast().hasUnreportedFailure()) {
            failedRequests.removeLast();
        }
    }

    /** Tidies, and takes the first failure that nobody has reported. */
    @Nullable MpiError settle() {
        tidy();
        MpiError failure = firstFailure;
        firstFailure = null;
        // A flush reports one failure. The requests keep the others, for when they are waited on.
        for (int i = 0; i < failedRequests.size() && failure == null; i++) {
            failure = failedRequests.get(i).takeFailure();
        }
        failedRequests.clear();
        return failure;
    }

    private void end(@Nullable MpiError failure, @Nullable Delivery delivery, @Nullable Completion completion) {
        if (delivery != null) {
            undelivered.add(delivery);
        }
        if (completion != null) {
            completion.end(failure, delivery);
            if (failure != null && completion.isRequest()) {
                failedRequests.add(completion);
            }
        } else if (firstFailure == null) {
            firstFailure = failure;
        }
    }

    private boolean deliver(Delivery delivery) {
        try {
            return delivery.deliver();
        } catch (IllegalStateException closed) {
            fail(MpiError.from(closed), null);
            return true;
        }
    }

    private static Delivery stage(long word, int width, Object result) {
        MemorySegment staged = MemorySegment.ofArray(new byte[width]);
        Bytes.putWord(staged, 0, width, word);
        return new Delivery(
                new TypedBuffer(staged, width, Layout.BYTES),
                new TypedBuffer(Buffers.segment(result), width, Layout.BYTES));
    }
}
