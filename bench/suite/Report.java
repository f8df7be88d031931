package suite;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.file.Files;
import java.util.Locale;

/** The table on the terminal and the CSV file, which the origin writes a row at a time. */
final class Report implements AutoCloseable {
    private final Writer csv;
    private boolean empty = true;

    Report(Options options) throws IOException {
        csv =
                Harness.IS_ORIGIN && options.csv().isPresent()
                        ? Files.newBufferedWriter(options.csv().get())
                        : Writer.nullWriter();
        csv.write("case,bytes,ns,million_per_s,mb_per_s,garbage_bytes\n");
    }

    /** Adds a case, with the time and the garbage of one operation. */
    void add(String name, long bytes, double nanos, double garbage) {
        if (Harness.IS_ORIGIN) {
            if (empty) {
                System.out.printf("%-44s %14s %10s %10s %9s%n", "case", "ns", "million/s", "MB/s", "garbage");
            }
            double rate = 1e3 / nanos;
            System.out.printf(
                    Locale.ROOT, "%-44s %,14.1f %10.3f %,10.0f %9.0f%n", name, nanos, rate, rate * bytes, garbage);
            write(
                    String.format(
                            Locale.ROOT,
                            "%s,%d,%.2f,%.6f,%.1f,%.1f\n",
                            name,
                            bytes,
                            nanos,
                            rate,
                            rate * bytes,
                            garbage));
        }
        empty = false;
    }

    boolean isEmpty() {
        return empty;
    }

    private void write(String row) {
        try {
            csv.append(row).flush();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() throws IOException {
        csv.close();
    }
}
