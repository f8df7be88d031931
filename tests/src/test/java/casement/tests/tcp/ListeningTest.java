package casement.tests.tcp;

import static org.assertj.core.api.Assertions.assertThat;

import casement.tests.Run;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import mpi.MPI;
import mpi.MPIException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a job on one machine opens to the network. */
@EnabledOnOs(OS.LINUX)
class ListeningTest {
    private static final String LISTENS = "listens on ";

    /** 127.0.0.1 as a little-endian kernel prints it. */
    private static final String LOOPBACK = "0100007F";

    @Test
    void oneNodeListensOnNoPortAndLoadsNoNetty() {
        assertThat(listeners("", "-verbose:class").succeeded().out())
                .contains("casement.tcp.TcpTransportProvider")
                .doesNotContain(" io.netty.", LISTENS);
    }

    @ParameterizedTest
    @ValueSource(strings = {"--simulate-nodes 2", "--mca osc tcp"})
    void tcpOnOneMachineListensOnLoopbackAndOnlyUntilFinalize(String options) {
        Run run = listeners(options, "-ea").succeeded();

        assertThat(run.lines()).containsExactly(LISTENS + LOOPBACK, LISTENS + LOOPBACK);
        assertThat(run.err()).isEmpty();
    }

    @Test
    void aBadPortRangeGetsOneMessage() {
        Run run = listeners("--simulate-nodes 2 --mca tcp_port_range 9-8", "-ea");

        assertThat(run.status()).isNotZero();
        assertThat(run.err()).containsOnlyOnce("tcp_port_range cannot be \"9-8\"");
    }

    private static Run listeners(String options, String jvmOption) {
        return Run.mpirun(
                Stream.concat(
                                Stream.of(("-np 2 " + options).split(" ")),
                                Stream.of("java", jvmOption, "-cp", Run.CLASS_PATH, Listeners.class.getName()))
                        .toArray(String[]::new));
    }

    /** Prints the addresses that it listens on, before and after {@code Finalize}. */
    public static final class Listeners {
        private static final int ADDRESS_COLUMN = 1;
        private static final int STATE_COLUMN = 3;
        private static final int INODE_COLUMN = 9;
        private static final String LISTENING = "0A";

        public static void main(String[] args) throws MPIException, IOException {
            MPI.Init(args);
            MPI.COMM_WORLD.barrier();
            print();
            MPI.Finalize();
            print();
        }

        private static void print() throws IOException {
            Set<String> open;
            try (Stream<Path> descriptors = Files.list(Path.of("/proc/self/fd"))) {
                open = descriptors.map(Listeners::target).collect(Collectors.toSet());
            }
            for (Path table : List.of(Path.of("/proc/net/tcp"), Path.of("/proc/net/tcp6"))) {
                for (String line : Files.exists(table) ? Files.readAllLines(table) : List.<String>of()) {
                    String[] columns = line.strip().split(" +", -1);
                    if (columns[STATE_COLUMN].equals(LISTENING)
                            && open.contains("socket:[" + columns[INODE_COLUMN] + "]")) {
                        System.out.println(LISTENS + columns[ADDRESS_COLUMN].replaceFirst(":.*", ""));
                    }
                }
            }
        }

        private static String target(Path descriptor) {
            try {
                return Files.readSymbolicLink(descriptor).toString();
            } catch (NoSuchFileException closedMeanwhile) {
                return "";
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }
}
