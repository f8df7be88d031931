package casement.window;

import casement.comm.Communicator;
import casement.error.ErrorClass;
import casement.error.MpiError;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A step of making a window in which every rank tells the others a few numbers, or else all fail for one's reason. */
final class Agreement {
    private static final int MAX_MESSAGE_LONGS = 128;

    private final long[] gathered;
    private final int stride;

    private Agreement(long[] gathered, int stride) {
        this.gathered = gathered;
        this.stride = stride;
    }

    /**
     * Collective.
     *
     * @param failure why this rank cannot go on, or null
     * @throws MpiError on every rank, if any has a failure
     */
    static Agreement reach(String call, Communicator comm, long[] mine, @Nullable MpiError failure) {
        int stride = mine.length + 1;
        long[] withStatus = Arrays.copyOf(mine, stride);
        withStatus[mine.length] = failure == null ? 0 : failure.errorClass().code();
        Agreement all = new Agreement(comm.allGather(call, withStatus), stride);
        for (int rank = 0; rank < comm.size(); rank++) {
            int status = (int) all.get(rank, mine.length);
            if (status != 0) {
                String reason = learnReason(call, comm, rank, failure);
                throw failure != null ? failure : ErrorClass.of(status).error("rank %d failed: %s", rank, reason);
            }
        }
        return all;
    }

    long get(int rank, int field) {
        return gathered[rank * stride + field];
    }

    private static String learnReason(String call, Communicator comm, int rank, @Nullable MpiError failure) {
        ByteBuffer text = ByteBuffer.allocate(MAX_MESSAGE_LONGS * Long.BYTES);
        if (failure != null) {
            byte[] message = failure.getMessage().getBytes(StandardCharsets.UTF_8);
            text.put(0, message, 0, Math.min(message.length, text.capacity()));
        }
        long[] words = new long[MAX_MESSAGE_LONGS];
        text.asLongBuffer().get(words);
        text.asLongBuffer().put(comm.allGather(call, words), rank * MAX_MESSAGE_LONGS, MAX_MESSAGE_LONGS);
        return new String(text.array(), StandardCharsets.UTF_8).trim();
    }
}
