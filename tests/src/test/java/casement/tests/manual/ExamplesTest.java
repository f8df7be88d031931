package casement.tests.manual;

import static org.assertj.core.api.Assertions.assertThat;

import casement.tests.Launch;
import casement.tests.Run;
import java.awt.Color;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import javax.imageio.ImageIO;
import mpi.junit.Placement;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The examples check their own results. This runs each on one node and on two, and sees that it got to the end. */
@ParameterizedClass(name = "{0} ranks on {1} nodes")
@CsvSource({"3,1", "2,2"})
class ExamplesTest {
    @TempDir static Path directory;

    private final Launch launch;

    ExamplesTest(int ranks, int nodes) {
        launch = Launch.brief(Placement.of(ranks).onNodes(nodes)).using(directory);
    }

    @BeforeAll
    static void compile() throws IOException {
        try (Stream<Path> files = Files.list(Run.ROOT.resolve("examples"))) {
            Javac.compile(files.filter(Files::isRegularFile).toList(), Run.CLASS_PATH, directory);
        }
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(
            delimiter = '|',
            textBlock =
                    """
                    PutAndGet       | rank 1 was given 100, and found 101 at rank
                    DistributedList | the list has 100 nodes of every rank, in order
                    LoadBalance     | there are 78498 primes below a million
                    SharedTable     | one table of 16 MB served
                    Pipeline        | 100 blocks passed through every stage
                    ErrorChain      | logged: Win.putLong on rank 0: ERR_RMA_RANGE
                    """)
    void itPassesItsOwnCheck(String example, String output) {
        Run run = launch.run(example).succeeded();

        assertThat(run.out()).contains(output);
        assertThat(run.err()).isEmpty();
    }

    @Test
    void heatDrawsAWarmRing() throws IOException {
        Path file = Files.createTempFile(directory, "heat", ".png");

        assertThat(launch.run("Heat", file).succeeded().err()).isEmpty();

        BufferedImage image = ImageIO.read(file.toFile());
        for (int y : List.of(128 - 65, 128 + 65)) {
            assertThat(new Color(image.getRGB(128, y)).getRed()).isEqualTo(255);
        }
        assertThat(new Color(image.getRGB(0, 0))).isEqualTo(Color.BLUE);
    }
}
