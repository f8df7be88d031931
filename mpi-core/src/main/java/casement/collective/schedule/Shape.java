package casement.collective.schedule;

import org.jspecify.annotations.Nullable;

/**
 * Everything about a call on which its schedule depends. An instance is refilled for each call and compared with
 * copies, so that finding a schedule again allocates nothing.
 */
public final class Shape {
    /** The root of a call that has none. */
    public static final int NO_ROOT = -1;

    /** The blocks of the input, where sizes vary. */
    public final Blocks sent;

    /** The blocks of the output, where sizes vary. */
    public final Blocks received;

    public Pattern pattern = Pattern.BARRIER;
    public int root = NO_ROOT;

    /** The size of the whole vector in a broadcast or reduction; otherwise that of this rank's block. */
    public long bytes;

    /** Whether the output holds data before the call; for a scatter, whether the root's block stays in its input. */
    public boolean inPlace;

    /** The size of the items that a reduction cannot cut. */
    public long unit = 1;

    public boolean commutes;
    public @Nullable Neighbours neighbours;

    /** The shape of a barrier. */
    public Shape() {
        this(new Blocks(), new Blocks());
    }

    private Shape(Blocks sent, Blocks received) {
        this.sent = sent;
        this.received = received;
    }

    /** Starts describing another call. */
    public void reset(Pattern newPattern, int newRoot) {
        pattern = newPattern;
        root = newRoot;
        bytes = 0;
        inPlace = false;
        unit = 1;
        commutes = false;
        sent.resize(0);
        received.resize(0);
    }

    /** A copy that later calls leave alone. */
    public Shape copy() {
        Shape copy = new Shape(sent.slice(0, sent.count()), received.slice(0, received.count()));
        copy.pattern = pattern;
        copy.root = root;
        copy.bytes = bytes;
        copy.inPlace = inPlace;
        copy.unit = unit;
        copy.commutes = commutes;
        copy.neighbours = neighbours;
        return copy;
    }

    /** Whether one schedule serves both shapes on one communicator, whose neighbours never change. */
    public boolean sameAs(Shape other) {
        return pattern == other.pattern
                && bytes == other.bytes
                && root == other.root
                && inPlace == other.inPlace
                && unit == other.unit
                && commutes == other.commutes
                && (sent.count() + received.count() + other.sent.count() + other.received.count() == 0
                        || (sent.sameAs(other.sent) && received.sameAs(other.received)));
    }
}
