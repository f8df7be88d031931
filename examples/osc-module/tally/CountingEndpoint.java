package tally;

import casement.error.MpiError;
import casement.exposure.Opcode;
import casement.osc.Access;
import casement.osc.Completion;
import casement.osc.Endpoint;
import java.util.concurrent.atomic.LongAdder;

/** Counts operations, and leaves the work to another endpoint. It offers no mapping, so it sees every one of them. */
record CountingEndpoint(Endpoint next, LongAdder operations) implements Endpoint {
    @Override
    public void submit(
            Opcode opcode, long position, int bytes, long operand, long expected, Object result, Completion done) {
        next.submit(opcode, position, bytes, operand, expected, result, done);
        operations.increment();
    }

    @Override
    public void submit(Access access, Completion done) {
        next.submit(access, done);
        operations.increment();
    }

    @Override
    public boolean lock(boolean exclusive) {
        return next.lock(exclusive);
    }

    @Override
    public void awaitLock() {
        next.awaitLock();
    }

    @Override
    public MpiError unlock(boolean exclusive) {
        return next.unlock(exclusive);
    }

    @Override
    public MpiError flush() {
        return next.flush();
    }

    @Override
    public MpiError flushLocal() {
        return next.flushLocal();
    }

    @Override
    public void signal(int slot, long value) {
        next.signal(slot, value);
    }
}
