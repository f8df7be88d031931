package casement.exposure;

import casement.error.ErrorClass;
import casement.error.MpiError;
import casement.memory.Buffers;
import casement.memory.RawAccess;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What this rank offers the others through one window. Its methods need the engine's lock. */
public final class Exposure {
    private final int rank;
    private final ControlBlock control;
    private final Stripes stripes;
    private final NodeAlerts alerts;
    private final @Nullable Region whole;
    private final @Nullable RegionTable table;

    /**
     * @param rank this rank in the window's group
     * @param whole the window's memory, or null if it is dynamic
     */
    public Exposure(int rank, ControlBlock control, @Nullable Region whole, NodeAlerts alerts) {
        this.rank = rank;
        this.control = control;
        this.stripes = new Stripes(control);
        this.alerts = alerts;
        this.whole = whole;
        this.table = whole == null ? new RegionTable(control) : null;
    }

    public ControlBlock control() {
        return control;
    }

    public Stripes stripes() {
        return stripes;
    }

    public NodeAlerts alerts() {
        return alerts;
    }

    /** The memory of a window of fixed size. */
    public @Nullable Region whole() {
        return whole;
    }

    /** The regions of a dynamic window. */
    public @Nullable RegionTable table() {
        return table;
    }

    /**
     * The region in which an operation may touch {@code length} bytes from a position.
     *
     * @throws MpiError {@code ERR_RMA_RANGE} if there is none, {@code ERR_BUFFER} if it does not suit the operation
     */
    public Region resolve(Opcode opcode, long position, long length) {
        Region region = whole != null ? whole : Objects.requireNonNull(table).find(rank, position, length);
        if (!region.contains(position, length)) {
            throw Ranges.outsideWindow(rank, position, length, region.size());
        }
        if (opcode.isArithmetic() && !region.isNativeOrder()) {
            throw notNativeOrder(rank);
        }
        if (!region.segment().scope().isAlive()) {
            throw ErrorClass.BUFFER.error("rank %d's window memory has been freed, or its arena closed", rank);
        }
        return region;
    }

    /** Whether {@link #resolve} can refuse what an origin has checked: regions come and go, and arenas are closed. */
    public boolean mayRefuse() {
        return whole == null || !RawAccess.staysOpen(whole.segment());
    }

    /** The error for arithmetic on a rank's window memory that is in the other byte order. */
    public static MpiError notNativeOrder(int rank) {
        return Buffers.notNativeOrder("rank " + rank + "'s window memory");
    }

    /** Loads the word at a position for the sake of the cache. Returns 0 where {@link #resolve} would refuse. */
    public long peek(long position) {
        Region region = whole != null ? whole : Objects.requireNonNull(table).slotOf(position);
        try {
            return region != null && region.contains(position, Long.BYTES)
                    ? region.getWord(position - region.base(), Long.BYTES)
                    : 0;
        } catch (IllegalStateException closed) {
            return 0;
        }
    }

    /** Gives all memory back to the user. No origin may use the window any more. */
    public void release() {
        if (whole != null) {
            whole.release();
        }
        if (table != null) {
            table.release();
        }
    }
}
