package casement.pmi;

import casement.error.ErrorClass;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** The rank's side of PMI-1.1. The protocol allows one request at a time, so concurrent callers take turns. */
final class PmiClient {
    private final Wire wire;
    private final int rank;
    private final int size;
    private final String store;

    /** Opens a session on a connection that the launcher made for this rank. */
    PmiClient(Wire wire, int rank, int size) {
        if (rank < 0 || rank >= size) {
            throw ErrorClass.OTHER.error("the launcher made this process rank %d in a job of size %d", rank, size);
        }
        this.wire = wire;
        this.rank = rank;
        this.size = size;
        call(wire, PmiLine.of("init").with("pmi_version", 1).with("pmi_subversion", 1), "response_to_init");
        store = call(wire, PmiLine.of("get_my_kvsname"), "my_kvsname").word("kvsname");
    }

    /** Opens a session on a connection that this rank made, on which it must first say who it is. */
    static PmiClient introduce(Wire wire, int id) {
        call(wire, PmiLine.of("initack").with("pmiid", id), "initack");
        int size = expect(wire, "set").number("size");
        int rank = expect(wire, "set").number("rank");
        expect(wire, "set"); // the debug level
        return new PmiClient(wire, rank, size);
    }

    int rank() {
        return rank;
    }

    int size() {
        return size;
    }

    String store() {
        return store;
    }

    /** Slurm answers -1, as it does not number programs. */
    synchronized int programNumber() {
        return Math.max(0, call(wire, PmiLine.of("get_appnum"), "appnum").number("appnum"));
    }

    synchronized void put(String key, String word) {
        call(wire, PmiLine.of("put").with("kvsname", store).with("key", key).with("value", word), "put_result");
    }

    synchronized void barrier() {
        call(wire, PmiLine.of("barrier_in"), "barrier_out");
    }

    synchronized @Nullable String find(String key) {
        send(wire, PmiLine.of("get").with("kvsname", store).with("key", key));
        PmiLine reply = expect(wire, "get_result");
        return succeeded(reply) ? reply.find("value") : null;
    }

    /** As {@link #find}, but a missing value is {@code ERR_OTHER}. */
    String require(String key) {
        String word = find(key);
        if (word == null || word.isEmpty()) {
            throw ErrorClass.OTHER.error("the launcher holds no value for the key %s", key);
        }
        return word;
    }

    /** Does not wait its turn: another thread may be in a barrier that will never end. */
    void abort(int status) throws IOException {
        wire.send(PmiLine.of("abort").with("exitcode", status));
    }

    synchronized void finish() throws IOException {
        try (wire) {
            call(wire, PmiLine.of("finalize"), "finalize_ack");
        }
    }

    private static PmiLine call(Wire wire, PmiLine request, String replyCommand) {
        send(wire, request);
        PmiLine reply = expect(wire, replyCommand);
        if (!succeeded(reply)) {
            throw ErrorClass.OTHER.error("the launcher refused %s: %s", request, String.valueOf(reply.find("msg")));
        }
        return reply;
    }

    private static boolean succeeded(PmiLine reply) {
        return reply.find("rc") == null || reply.number("rc") == 0;
    }

    private static void send(Wire wire, PmiLine request) {
        try {
            wire.send(request);
        } catch (IOException e) {
            throw ErrorClass.OTHER.error("cannot send %s to the launcher: %s", request, e);
        }
    }

    private static PmiLine expect(Wire wire, String command) {
        PmiLine reply;
        try {
            reply = wire.receive();
        } catch (IOException e) {
            throw ErrorClass.OTHER.error("lost the launcher while waiting for %s: %s", command, e);
        }
        if (reply == null) {
            throw ErrorClass.OTHER.error("the launcher hung up before sending %s", command);
        }
        if (!reply.command().equals(command)) {
            throw ErrorClass.OTHER.error("the launcher sent %s instead of %s", reply, command);
        }
        return reply;
    }
}
