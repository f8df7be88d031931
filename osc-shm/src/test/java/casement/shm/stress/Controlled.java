package casement.shm.stress;

import casement.exposure.ControlBlock;
import casement.memory.Block;
import casement.memory.LibraryMemory;

/** A state with a window's control block of its own, in the shared heap. Its arbiter releases it. */
class Controlled {
    private final Block block = LibraryMemory.allocate(ControlBlock.size(2, 1));
    final ControlBlock control = new ControlBlock(block.memory(), 2);

    final void release() {
        block.free();
    }
}
