package casement.launcher.plan;

import static org.assertj.core.api.Assertions.assertThat;

import casement.settings.Setting;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Keeps the manual's tables equal to their sources. With {@code -Dupdate} it rewrites them. */
class SettingsPageTest {
    @Test
    void theSettingsTableIsCurrent() throws IOException {
        StringBuilder table = new StringBuilder("| Setting | Values | Default | Meaning |\n|---|---|---|---|\n");
        for (Setting setting : Setting.values()) {
            table.append(
                    row(
                            code(setting.key()),
                            code(setting.legalValues()),
                            code(setting.defaultValue()),
                            setting.help()));
        }
        check("settings.md", table.toString());
    }

    @Test
    void theOptionsTableIsCurrent() throws IOException {
        StringBuilder table = new StringBuilder("| Option | Meaning |\n|---|---|\n");
        for (Flag flag : Flag.values()) {
            table.append(row(code((String.join(", ", flag.names()) + " " + flag.parameters()).strip()), flag.help()));
        }
        check("launching.md", table.toString());
    }

    @Test
    void theHelpKeepsItsColumns() {
        String help = new Invocation(List.of("--help")).information();
        assertThat(help.lines().dropWhile(line -> !line.equals("Options:")))
                .isNotEmpty()
                .allSatisfy(
                        line -> assertThat(line).hasSizeLessThanOrEqualTo(100).matches("|\\S.*:|( {2}| {40})\\S.*"));
    }

    @Test
    void theHelpDescribesEverySetting() {
        String help = new Invocation(List.of("--help")).information().replaceAll("\\s+", " ");

        assertThat(Setting.values()).allSatisfy(setting -> assertThat(help).contains(setting.key(), setting.help()));
    }

    private static void check(String page, String table) throws IOException {
        Path file = Path.of("..", "docs", page);
        String text = Files.readString(file);
        int start = text.indexOf(table.lines().findFirst().orElseThrow());
        String current = text.substring(0, start) + table + text.substring(text.indexOf("\n\n", start) + 1);
        if (System.getProperty("update") != null) {
            Files.writeString(file, current);
        }
        assertThat(Files.readString(file))
                .as("docs/%s; to rewrite it: mvn test -pl mpirun -am -Dtest=SettingsPageTest -Dupdate", page)
                .isEqualTo(current);
    }

    private static String row(String... cells) {
        StringBuilder row = new StringBuilder("|");
        for (String cell : cells) {
            row.append(' ').append(cell.replace("|", "\\|")).append(" |");
        }
        return row + "\n";
    }

    private static String code(String text) {
        return text.isEmpty() ? "" : "`" + text + "`";
    }
}
