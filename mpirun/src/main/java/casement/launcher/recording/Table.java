package casement.launcher.recording;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Columns of text for a terminal, and the forms in which they show numbers. */
final class Table {
    private static final List<String> BYTE_UNITS = List.of("B", "KiB", "MiB", "GiB", "TiB");
    private static final List<String> TIME_UNITS = List.of("ns", "us", "ms", "s");

    private final int textColumns;
    private final List<List<String>> rows = new ArrayList<>();

    /** The first {@code textColumns} are aligned left, and the others right. */
    Table(int textColumns, String... headings) {
        this.textColumns = textColumns;
        add((Object[]) headings);
    }

    static String bytes(long bytes) {
        return bytes == 0 ? "-" : scaled(bytes, 1024, BYTE_UNITS);
    }

    static String time(long nanos) {
        return scaled(nanos, 1000, TIME_UNITS);
    }

    /** A cell may hold a name of the user's, whose control characters must not act on the terminal. */
    void add(Object... cells) {
        List<String> row = new ArrayList<>();
        for (Object cell : cells) {
            StringBuilder text = new StringBuilder();
            for (char c : cell.toString().toCharArray()) {
                text.append(Character.isISOControl(c) ? String.format("\\u%04x", (int) c) : c);
            }
            row.add(text.toString());
        }
        rows.add(row);
    }

    @Override
    public String toString() {
        int[] widths = new int[rows.getFirst().size()];
        for (List<String> row : rows) {
            for (int i = 0; i < widths.length; i++) {
                widths[i] = Math.max(widths[i], row.get(i).length());
            }
        }
        StringBuilder text = new StringBuilder();
        for (List<String> row : rows) {
            for (int i = 0; i < widths.length; i++) {
                String padding = " ".repeat(widths[i] - row.get(i).length());
                text.append("  ").append(i < textColumns ? row.get(i) + padding : padding + row.get(i));
            }
            text.append('\n');
        }
        return text.toString();
    }

    private static String scaled(long amount, int step, List<String> units) {
        double value = (double) amount;
        int unit = 0;
        for (; value >= step && unit < units.size() - 1; unit++) {
            value /= step;
        }
        return String.format(Locale.ROOT, unit == 0 ? "%.0f %s" : "%.1f %s", value, units.get(unit));
    }
}
