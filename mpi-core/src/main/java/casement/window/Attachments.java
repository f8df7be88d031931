package casement.window;

import casement.error.ErrorClass;
import casement.exposure.Region;
import casement.exposure.RegionTable;
import casement.link.Engine;
import casement.link.Wait;
import casement.link.Waiting;
import java.lang.foreign.MemorySegment;
import java.util.concurrent.atomic.AtomicBoolean;

/** Attaches memory to a dynamic window, and detaches it. Any thread may call it. */
public final class Attachments {
    private final Engine engine;
    private final WindowName window;
    private final RegionTable table;
    private final Modules modules;
    private final Guard guard;
    private final AtomicBoolean busy = new AtomicBoolean();
    private final AddressIndex index = new AddressIndex();

    Attachments(Endpoints window, RegionTable table, Modules modules) {
        this.engine = window.windows().engine();
        this.window = window.name();
        this.table = table;
        this.modules = modules;
        this.guard = new Guard(window.windows().isMultithreaded());
    }

    /** Returns the displacement of the region's first byte. */
    public long attach(MemorySegment memory, boolean nativeOrder) {
        enter();
        try {
            return add(memory, nativeOrder);
        } finally {
            exit();
        }
    }

    /** Detaches the region that starts where {@code start} does. Nothing touches it through the window afterwards. */
    public void detach(MemorySegment start) {
        enter();
        try {
            remove(start);
        } finally {
            exit();
        }
    }

    /** Threads that overlap without having said so would damage the table, through which other ranks write. */
    private void enter() {
        guard.enter();
        if (!busy.compareAndSet(false, true)) {
            guard.exit();
            throw ErrorClass.OTHER.error(
                    "another thread is attaching to or detaching from %s: threads that call MPI at the same time"
                            + " need MPI.InitThread(args, MPI.THREAD_MULTIPLE)",
                    window.get());
        }
    }

    private void exit() {
        busy.setRelease(false);
        guard.exit();
    }

    private long add(MemorySegment memory, boolean nativeOrder) {
        Region region = new Region(memory, nativeOrder);
        try {
            index.add(region);
        } catch (RuntimeException overlap) {
            region.release();
            throw overlap;
        }
        try {
            publish(region);
            modules.attach(memory, region.base());
        } catch (RuntimeException refused) {
            withdraw(region);
            throw refused;
        }
        return region.base();
    }

    private void remove(MemorySegment start) {
        Region region = index.startingAt(start);
        if (region == null) {
            throw ErrorClass.BASE.error(
                    "no region of %s starts where this memory of %d bytes does", window.get(), start.byteSize());
        }
        modules.detach(region.given(), region.base());
        withdraw(region);
    }

    private void publish(Region region) {
        if (table.isFull()) {
            engine.lock();
            try {
                table.grow();
            } finally {
                engine.unlock();
            }
        }
        table.add(region);
    }

    private void withdraw(Region region) {
        engine.lock();
        try {
            if (region.base() != 0) {
                table.remove(region);
            }
            if (region.hasTransfers()) {
                engine.await(new TransfersEnd(region, window));
            }
        } finally {
            engine.unlock();
        }
        index.remove(region);
        region.release();
    }

    private record TransfersEnd(Region region, WindowName window) implements Wait {
        @Override
        public boolean isOver() {
            return !region.hasTransfers();
        }

        @Override
        public Waiting describe() {
            return Waiting.on("transfers to leave a region of " + window.get());
        }
    }
}
