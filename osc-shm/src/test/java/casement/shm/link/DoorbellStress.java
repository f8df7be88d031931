package casement.shm.link;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;

import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import org.agrona.concurrent.UnsafeBuffer;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.ZZ_Result;

/** No wake-up is lost: the one outcome that is not listed, and so forbidden, is a sleeper that neither saw nor was rung. */
@JCStressTest
@State
@Outcome(
        id = {"true, false", "true, true"},
        expect = ACCEPTABLE,
        desc = "the sleeper saw the work")
@Outcome(id = "false, true", expect = ACCEPTABLE, desc = "the sleeper was rung")
public class DoorbellStress {
    private static final int WORK = 128;

    private final UnsafeBuffer memory = new UnsafeBuffer(ByteBuffer.allocateDirect(WORK + Long.BYTES));
    private final Doorbell doorbell = new Doorbell(memory);

    @Actor
    public void sleeper(ZZ_Result result) {
        doorbell.arm();
        result.r1 = memory.getLongAcquire(WORK) != 0;
    }

    @Actor
    public void ringer() {
        memory.putLongRelease(WORK, 1);
        VarHandle.fullFence();
        doorbell.ring();
    }

    @Arbiter
    public void end(ZZ_Result result) {
        result.r2 = memory.getLong(0) == 0;
    }
}
