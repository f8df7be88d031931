package casement.launcher.recording;

import casement.feed.Entry;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.PrettyPrinter;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.core.util.MinimalPrettyPrinter;

/**
 * Writes the Chrome trace format: a rank is a process, a track a thread, and a span a complete event. Only open spans
 * are held in memory. The file is the format's plain array.
 * A failed write throws Jackson's unchecked {@code JacksonIOException}.
 */
final class TraceFile {
    private static final int DIGITS_BELOW_MICROSECOND = 3;

    private record Track(int rank, int number) {}

    /** @param start nanoseconds since the origin of the timeline */
    private record Open(Entry.Begin begin, long start) {}

    private final JsonGenerator json;
    private final int ranks;
    private final long origin = System.nanoTime();
    private final Map<Track, Deque<Open>> open = new HashMap<>();

    TraceFile(OutputStream out, int ranks) {
        this.ranks = ranks;
        json = new JsonFactory().createGenerator(new EventPerLine(), out);
        json.writeStartArray();
    }

    void addRank(int rank, String host, long clockErrorNanos) {
        startMetadata("process_name", rank, 0);
        json.writeStringProperty("name", "rank " + rank + " on " + host);
        writeMicroseconds("clock_error_us", clockErrorNanos);
        endEvent();
        startMetadata("process_sort_index", rank, 0);
        json.writeNumberProperty("sort_index", rank);
        endEvent();
    }

    void addTrack(int rank, Entry.Track track) {
        startMetadata("thread_name", rank, track.track());
        json.writeStringProperty("name", track.name());
        endEvent();
    }

    void begin(int rank, Entry.Begin begin, long clockAhead) {
        open.computeIfAbsent(new Track(rank, begin.track()), _ -> new ArrayDeque<>(2))
                .push(new Open(begin, begin.time() - clockAhead - origin));
    }

    void end(int rank, Entry.End end) {
        Track track = new Track(rank, end.track());
        Deque<Open> spans = Objects.requireNonNull(open.get(track));
        Open span = spans.pop();
        if (spans.isEmpty()) {
            open.remove(track);
        }
        if (!span.begin().epoch() || end.error().isEmpty()) {
            writeSpan(track, span, end.time() - span.begin().time(), end);
        }
    }

    void flush() {
        json.flush();
    }

    /** What a rank was in when it died runs to the end of the timeline. */
    void close() {
        try (json) {
            long end = System.nanoTime() - origin;
            for (Map.Entry<Track, Deque<Open>> spans : open.entrySet()) {
                for (Open span : spans.getValue()) {
                    end = Math.max(end, span.start());
                    writeSpan(spans.getKey(), span, end - span.start(), null);
                }
            }
            json.writeEndArray();
            json.writeRaw('\n');
        }
    }

    private void writeSpan(Track track, Open span, long nanos, Entry.@Nullable End end) {
        Entry.Begin begin = span.begin();
        startEvent(begin.name(), "X", track.rank(), track.number());
        json.writeStringProperty("cat", begin.epoch() ? "epoch" : "call");
        writeMicroseconds("ts", span.start());
        writeMicroseconds("dur", nanos);
        json.writeObjectPropertyStart("args");
        if (!begin.window().isEmpty()) {
            json.writeStringProperty("window", begin.window());
        }
        int peer = end == null || end.peer() == Entry.NO_PEER ? begin.peer() : end.peer();
        if (peer != Entry.NO_PEER) {
            json.writeNumberProperty("peer", peer);
        }
        if (end == null) {
            json.writeBooleanProperty("unfinished", true);
        } else if (!end.error().isEmpty()) {
            json.writeStringProperty("error", end.error());
        } else if (end.bytes() > 0) {
            json.writeNumberProperty("bytes", end.bytes());
        }
        endEvent();
    }

    private void startMetadata(String name, int rank, int track) {
        startEvent(name, "M", rank, track);
        json.writeObjectPropertyStart("args");
    }

    private void startEvent(String name, String phase, int rank, int track) {
        json.writeStartObject();
        json.writeStringProperty("name", name);
        json.writeStringProperty("ph", phase);
        json.writeNumberProperty("pid", rank);
        // Perfetto finds the thread to name by its id alone, and takes one whose id is a process's for its main thread.
        json.writeNumberProperty("tid", (long) track * ranks + rank);
    }

    /** Ends the event's arguments too. */
    private void endEvent() {
        json.writeEndObject();
        json.writeEndObject();
    }

    private void writeMicroseconds(String field, long nanos) {
        json.writeNumberProperty(field, BigDecimal.valueOf(nanos, DIGITS_BELOW_MICROSECOND));
    }

    /** Lets users search the file with grep. */
    private static final class EventPerLine extends ObjectWriteContext.Base {
        @Override
        public PrettyPrinter getPrettyPrinter() {
            return new MinimalPrettyPrinter() {
                @Override
                public void writeArrayValueSeparator(JsonGenerator json) {
                    json.writeRaw(",\n");
                }
            };
        }
    }
}
