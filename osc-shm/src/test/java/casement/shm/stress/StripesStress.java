package casement.shm.stress;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;

import casement.exposure.Action;
import casement.exposure.Opcode;
import casement.exposure.Stripes;
import casement.exposure.Updater;
import casement.memory.Block;
import casement.memory.LibraryMemory;
import casement.memory.Span;
import casement.op.Operator;
import casement.type.Element;
import java.lang.foreign.MemorySegment;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.JJJ_Result;

/**
 * A word operation and a bulk one race on a long that straddles two cache lines and two stripes. Outcomes that are not
 * listed are forbidden.
 */
@JCStressTest
@State
@Outcome(id = "0, -1, -2", expect = ACCEPTABLE, desc = "the word operation came first")
@Outcome(id = "-1, 0, -2", expect = ACCEPTABLE, desc = "the bulk operation came first")
public class StripesStress extends Controlled {
    private static final Opcode ADD = Opcode.of(Action.FETCH, Element.LONG, Operator.SUM);
    private static final long OFFSET = 61;
    private static final long POSITION = (1 << 20) - 3;
    private static final MemorySegment OPERANDS = MemorySegment.ofArray(new long[] {-1, -1, -1});

    private final Stripes stripes = new Stripes(control);
    private final Block block = LibraryMemory.allocate(128);
    private final Span memory = new Span(block.memory());
    private final long[] fetched = new long[3];

    @Actor
    public void word(JJJ_Result result) {
        result.r1 = Updater.updateWord(ADD, stripes, memory, OFFSET, POSITION, Long.BYTES, -1, 0);
    }

    @Actor
    public void bulk(JJJ_Result result) {
        MemorySegment results = MemorySegment.ofArray(fetched);
        Updater.update(ADD, stripes, memory.segment(), OFFSET - 8, POSITION - 8, 24, 0, 1, OPERANDS, 0, results, 0);
        result.r2 = fetched[1];
    }

    @Arbiter
    public void end(JJJ_Result result) {
        result.r3 = memory.getWord(OFFSET, Long.BYTES);
        block.free();
        release();
    }
}
