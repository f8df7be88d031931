package casement.launcher.recording;

import casement.feed.Entry;
import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.util.MinimalPrettyPrinter;
import java.io.IOException;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Writes the Chrome trace format: a rank is a process, a track a thread, and a span a complete event. Only open spans
 * are held in memory. The file is the format's plain array, which viewers accept without its closing bracket.
 */
final class TraceFile {
    private static final int DIGITS_BELOW_MICROSECOND = 3;

    private record Track(int rank, int number) {}

    /** @param start nanoseconds since the origin of the timeline */
    private record Open(Entry.Begin begin, long start) {}

    private final JsonGenerator json;
    private final long origin = System.nanoTime();
    private final Map<Track, Deque<Open>> open = new HashMap<>();

    TraceFile(OutputStream out) throws IOException {
        json = new JsonFactory().createGenerator(out).setPrettyPrinter(new EventPerLine());
        json.writeStartArray();
    }

    void addRank(int rank, String host, long clockErrorNanos) throws IOException {
        startMetadata("process_name", rank, 0);
        json.writeStringField("name", "rank " + rank + " on " + host);
        writeMicroseconds("clock_error_us", clockErrorNanos);
        endEvent();
        startMetadata("process_sort_index", rank, 0);
        json.writeNumberField("sort_index", rank);
        endEvent();
    }

    void addTrack(int rank, Entry.Track track) throws IOException {
        startMetadata("thread_name", rank, track.track());
        json.writeStringField("name", track.name());
        endEvent();
    }

    void begin(int rank, Entry.Begin begin, long clockAhead) {
        open.computeIfAbsent(new Track(rank, begin.track()), _ -> new ArrayDeque<>(2))
                .push(new Open(begin, begin.time() - clockAhead - origin));
    }

    void end(int rank, Entry.End end) throws IOException {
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

    void flush() throws IOException {
        json.flush();
    }

    /** What a rank was in when it died runs to the end of the timeline. */
    void close() throws IOException {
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

    private void writeSpan(Track track, Open span, long nanos, Entry.@Nullable End end) throws IOException {
        Entry.Begin begin = span.begin();
        startEvent(begin.name(), "X", track.rank(), track.number());
        json.writeStringField("cat", begin.epoch() ? "epoch" : "call");
        writeMicroseconds("ts", span.start());
        writeMicroseconds("dur", nanos);
        json.writeObjectFieldStart("args");
        if (!begin.window().isEmpty()) {
            json.writeStringField("window", begin.window());
        }
        int peer = end == null || end.peer() == Entry.NO_PEER ? begin.peer() : end.peer();
        if (peer != Entry.NO_PEER) {
            json.writeNumberField("peer", peer);
        }
        if (end == null) {
            json.writeBooleanField("unfinished", true);
        } else if (!end.error().isEmpty()) {
            json.writeStringField("error", end.error());
        } else if (end.bytes() > 0) {
            json.writeNumberField("bytes", end.bytes());
        }
        endEvent();
    }

    private void startMetadata(String name, int rank, int track) throws IOException {
        startEvent(name, "M", rank, track);
        json.writeObjectFieldStart("args");
    }

    private void startEvent(String name, String phase, int rank, int track) throws IOException {
        json.writeStartObject();
        json.writeStringField("name", name);
        json.writeStringField("ph", phase);
        json.writeNumberField("pid", rank);
        json.writeNumberField("tid", track);
    }

    /** Ends the event's arguments too. */
    private void endEvent() throws IOException {
        json.writeEndObject();
        json.writeEndObject();
    }

    private void writeMicroseconds(String field, long nanos) throws IOException {
        json.writeNumberField(field, BigDecimal.valueOf(nanos, DIGITS_BELOW_MICROSECOND));
    }

    /** Lets users search the file with grep. */
    private static final class EventPerLine extends MinimalPrettyPrinter {
        @Override
        public void writeArrayValueSeparator(JsonGenerator json) throws IOException {
            json.writeRaw(",\n");
        }
    }
}
