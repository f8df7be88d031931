package casement.feed;

import java.nio.ByteBuffer;

/** Sums over some calls, and the nanoseconds of the longest. */
public record Tally(long calls, long bytes, long nanos, long longest) {
    /** Returns the sums over these calls and those. */
    public Tally plus(Tally other) {
        return new Tally(
                calls + other.calls, bytes + other.bytes, nanos + other.nanos, Math.max(longest, other.longest));
    }

    static Tally readFrom(ByteBuffer in) {
        return new Tally(in.getLong(), in.getLong(), in.getLong(), in.getLong());
    }

    void writeTo(ByteBuffer out) {
        out.putLong(calls).putLong(bytes).putLong(nanos).putLong(longest);
    }
}
