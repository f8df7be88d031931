package casement.feed;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;

/**
 * One fact from a rank: a letter for its kind, then its components in order, big-endian. A text is a short with its
 * length, then UTF-8. Ranks are world ranks, times are the host's {@link System#nanoTime}, and a window is given as the
 * report should show it, or is empty.
 */
public sealed interface Entry {
    /** In place of a rank, for a call that has no single peer. */
    int NO_PEER = -1;

    /** Longer texts are cut. */
    int MAX_TEXT_LENGTH = 1000;

    /** No entry has more than two texts, and no char takes more than three bytes. */
    int MAX_BYTES = 64 + 2 * 3 * MAX_TEXT_LENGTH;

    /** Encodes this entry. */
    void writeTo(ByteBuffer out);

    /** Decodes the next entry of a heap buffer. */
    static Entry readFrom(ByteBuffer in) {
        byte kind = in.get();
        return switch (kind) {
            case 'N' -> new Track(in.getInt(), text(in));
            case 'B' -> new Begin(in.getInt(), in.getLong(), in.get() != 0, in.getInt(), text(in), text(in));
            case 'E' -> new End(in.getInt(), in.getLong(), in.getInt(), in.getLong(), text(in));
            case 'C' -> new Calls(text(in), text(in), Tally.readFrom(in));
            case 'P' -> new Traffic(in.getInt(), Tally.readFrom(in));
            case 'L' -> new Leak(text(in), text(in), in.getLong());
            case 'T' -> new Times(in.getLong(), in.getLong(), in.getLong(), in.get() != 0);
            default -> throw new IllegalArgumentException("no entry is of the kind " + kind);
        };
    }

    /** Names a row of the rank's timeline, before its first use. The spans of one track nest. */
    record Track(int track, String name) implements Entry {
        @Override
        public void writeTo(ByteBuffer out) {
            putText(out.put((byte) 'N').putInt(track), name);
        }
    }

    /** Opens the span of a call or an epoch. */
    record Begin(int track, long time, boolean epoch, int peer, String name, String window) implements Entry {
        @Override
        public void writeTo(ByteBuffer out) {
            out.put((byte) 'B').putInt(track).putLong(time).put((byte) (epoch ? 1 : 0)).putInt(peer);
            putText(out, name);
            putText(out, window);
        }
    }

    /**
     * Closes the track's innermost span. A receive knows its peer only now. The error is empty if there was none; an
     * epoch that has one never opened.
     */
    record End(int track, long time, int peer, long bytes, String error) implements Entry {
        @Override
        public void writeTo(ByteBuffer out) {
            putText(out.put((byte) 'E').putInt(track).putLong(time).putInt(peer).putLong(bytes), error);
        }
    }

    /** The sums for one call on one window. */
    record Calls(String name, String window, Tally tally) implements Entry {
        @Override
        public void writeTo(ByteBuffer out) {
            putText(out.put((byte) 'C'), name);
            putText(out, window);
            tally.writeTo(out);
        }
    }

    /** The sums for the RMA operations on one target, and the messages to it. */
    record Traffic(int peer, Tally tally) implements Entry {
        @Override
        public void writeTo(ByteBuffer out) {
            tally.writeTo(out.put((byte) 'P').putInt(peer));
        }
    }

    /** How many objects that one line made were still held at {@code Finalize}. */
    record Leak(String what, String line, long count) implements Entry {
        @Override
        public void writeTo(ByteBuffer out) {
            putText(out.put((byte) 'L'), what);
            putText(out, line);
            out.putLong(count);
        }
    }

    /** The end of a rank's profile: nanoseconds from {@code Init} until {@code Finalize}, or until it was ended. */
    record Times(long elapsed, long inCalls, long waiting, boolean finalized) implements Entry {
        @Override
        public void writeTo(ByteBuffer out) {
            out.put((byte) 'T').putLong(elapsed).putLong(inCalls).putLong(waiting).put((byte) (finalized ? 1 : 0));
        }
    }

    private static void putText(ByteBuffer out, String text) {
        byte[] bytes = text.substring(0, Math.min(text.length(), MAX_TEXT_LENGTH)).getBytes(UTF_8);
        out.putShort((short) bytes.length).put(bytes);
    }

    private static String text(ByteBuffer in) {
        byte[] bytes = new byte[in.getShort()];
        in.get(bytes);
        return new String(bytes, UTF_8);
    }
}
