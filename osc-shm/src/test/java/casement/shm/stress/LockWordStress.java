package casement.shm.stress;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;

import casement.exposure.LockWord;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.II_Result;

/** The lock excludes, and orders the plain accesses under it. Outcomes that are not listed are forbidden. */
public final class LockWordStress {
    private LockWordStress() {}

    /** Two plain fields that a writer raises together. */
    static class Guarded extends Controlled {
        private final LockWord lock = new LockWord(control);
        int first;
        int second;

        final void write() {
            acquire(true);
            first++;
            second++;
            lock.release(true);
        }

        final void read(II_Result result) {
            acquire(false);
            result.r2 = second;
            result.r1 = first;
            lock.release(false);
        }

        private void acquire(boolean exclusive) {
            int claim = lock.request(exclusive);
            while (claim != LockWord.GRANTED && !lock.poll(exclusive, claim) && (exclusive || !lock.overtake(claim))) {
                Thread.yield();
            }
        }
    }

    @JCStressTest
    @State
    @Outcome(id = "2, 2", expect = ACCEPTABLE, desc = "no update is lost")
    public static class TwoWriters extends Guarded {
        @Actor
        public void one() {
            write();
        }

        @Actor
        public void other() {
            write();
        }

        @Arbiter
        public void end(II_Result result) {
            read(result);
            release();
        }
    }

    @JCStressTest
    @State
    @Outcome(
            id = {"0, 0", "1, 1", "2, 2"},
            expect = ACCEPTABLE,
            desc = "the reader sees whole writes")
    public static class WriterAndReader extends Guarded {
        @Actor
        public void writer() {
            write();
            write();
        }

        @Actor
        public void reader(II_Result result) {
            read(result);
        }

        @Arbiter
        public void end(II_Result result) {
            release();
        }
    }
}
