package casement.shm.stress;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;

import casement.error.MpiError;
import casement.exposure.MappedRegions;
import casement.exposure.Mapping;
import casement.exposure.Region;
import casement.exposure.RegionTable;
import casement.memory.Block;
import casement.memory.LibraryMemory;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.JJ_Result;
import org.openjdk.jcstress.infra.results.ZJJ_Result;

/** An origin looks a region up while its owner changes the table. Outcomes that are not listed are forbidden. */
public final class RegionTableStress {
    private RegionTableStress() {}

    static class Attached extends Controlled {
        private final Block block = LibraryMemory.allocate(Long.BYTES);
        private final Mapping mapping = new Mapping(LibraryMemory.heap(), new MappedRegions(0, control, 0), control);
        final RegionTable table = new RegionTable(control);
        final Region region = attach();

        final Region attach() {
            Region added = new Region(block.memory(), true);
            if (table.isFull()) {
                table.grow();
            }
            table.add(added);
            return added;
        }

        /** Returns false if the origin was refused. */
        final boolean put() {
            try {
                mapping.putWord(mapping.enter(region.base(), Long.BYTES), Long.BYTES, 1);
                mapping.leave();
                return true;
            } catch (MpiError detached) {
                return false;
            }
        }

        final long load() {
            return region.getWord(0, Long.BYTES);
        }

        final void releaseAll() {
            table.release();
            block.free();
            release();
        }
    }

    @JCStressTest
    @State
    @Outcome(id = "true, 1, 1", expect = ACCEPTABLE, desc = "the put had landed when the detach returned")
    @Outcome(id = "false, 0, 0", expect = ACCEPTABLE, desc = "the put was refused")
    public static class Detach extends Attached {
        @Actor
        public void origin(ZJJ_Result result) {
            result.r1 = put();
        }

        @Actor
        public void owner(ZJJ_Result result) {
            table.remove(region);
            result.r2 = load();
        }

        @Arbiter
        public void end(ZJJ_Result result) {
            result.r3 = load();
            region.release();
            releaseAll();
        }
    }

    @JCStressTest
    @State
    @Outcome(id = "0, 1", expect = ACCEPTABLE, desc = "the region is found while the table moves")
    public static class Growth extends Attached {
        private static final int FIRST_CAPACITY = 8;

        public Growth() {
            for (int regions = 1; regions < FIRST_CAPACITY; regions++) {
                attach();
            }
        }

        @Actor
        public void origin(JJ_Result result) {
            for (int i = 0; i < 16; i++) {
                result.r1 += put() ? 0 : 1;
            }
        }

        @Actor
        public void owner() {
            attach();
        }

        @Arbiter
        public void end(JJ_Result result) {
            result.r2 = load();
            releaseAll();
        }
    }
}
