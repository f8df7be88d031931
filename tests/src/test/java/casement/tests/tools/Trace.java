package casement.tests.tools;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.ObjectMapper;

/** The spans of a trace file, nested as a viewer nests them. Reading fails if any two of a track overlap otherwise. */
public record Trace(List<Span> spans, long clockErrorNanos) {
    /** Times are in nanoseconds. */
    public record Span(int rank, int track, String name, long start, long end, JsonNode args, List<Span> inside) {
        List<String> namesInside() {
            return inside.stream().map(Span::name).toList();
        }

        @Override
        public String toString() {
            return name + args + " on " + rank + "/" + track + " from " + start + " to " + end;
        }
    }

    public static Trace read(Path file) {
        List<Span> spans = new ArrayList<>();
        double clockError = 0;
        for (JsonNode event : new ObjectMapper().readTree(file.toFile())) {
            clockError += event.get("args").path("clock_error_us").asDouble();
            if (event.get("ph").asString().equals("X")) {
                long start = Math.round(1000 * event.get("ts").asDouble());
                long end = start + Math.round(1000 * event.get("dur").asDouble());
                int rank = event.get("pid").asInt();
                int track = event.get("tid").asInt();
                spans.add(
                        new Span(
                                rank,
                                track,
                                event.get("name").asString(),
                                start,
                                end,
                                event.get("args"),
                                new ArrayList<>()));
            }
        }
        spans.sort(
                Comparator.comparingInt(Span::rank)
                        .thenComparingInt(Span::track)
                        .thenComparingLong(Span::start)
                        .thenComparingLong(span -> -span.end()));
        nest(spans);
        spans.sort(Comparator.comparingLong(Span::start));
        return new Trace(spans, Math.round(1000 * clockError));
    }

    private static void nest(List<Span> inOrder) {
        Deque<Span> open = new ArrayDeque<>();
        for (Span span : inOrder) {
            open.removeIf(other -> other.rank != span.rank || other.track != span.track || other.end <= span.start);
            Span outer = open.peek();
            if (outer != null) {
                assertThat(span.end).as("%s starts in %s", span, outer).isLessThanOrEqualTo(outer.end);
                outer.inside.add(span);
            }
            open.push(span);
        }
    }

    /** In order of time. */
    public List<Span> named(int rank, String name) {
        return spans.stream().filter(span -> span.rank == rank && span.name.equals(name)).toList();
    }
}
