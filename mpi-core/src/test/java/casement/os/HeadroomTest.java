package casement.os;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

class HeadroomTest {
    private static final String MEMINFO = "MemTotal:  8000 kB\nMemFree:  100 kB\nMemAvailable:   4000 kB\n";

    @TempDir Path root;

    @Test
    void isUnknownWhereTheSystemDoesNotSay() {
        assertThat(headroom().getAsLong()).isEqualTo(Headroom.UNKNOWN);
        assertThat(headroom().totalBytes()).isEqualTo(Headroom.UNKNOWN);
    }

    @Test
    void isWhatTheMachineHasAvailableWhenNoGroupHasALimit() throws IOException {
        write("proc/meminfo", MEMINFO);
        write("proc/self/cgroup", "4:memory:/job\n0::/job\n");
        write("sys/fs/cgroup/job/memory.max", "max\n");
        write("sys/fs/cgroup/memory/job/memory.limit_in_bytes", "9223372036854771712\n");
        assertThat(headroom().getAsLong()).isEqualTo(4000 * 1024);
        assertThat(headroom().totalBytes()).isEqualTo(8000 * 1024);
    }

    @Test
    void takesTheTightestGroupAndCountsItsFileCacheAsFree() throws IOException {
        write("proc/meminfo", MEMINFO);
        write("proc/self/cgroup", "0::/job/task\n");
        write("sys/fs/cgroup/job/task/memory.max", "900000\n");
        write("sys/fs/cgroup/job/task/memory.current", "1000\n");
        write("sys/fs/cgroup/job/memory.max", "1000000\n");
        write("sys/fs/cgroup/job/memory.current", "800000\n");
        write("sys/fs/cgroup/job/memory.stat", "shmem 500000\ninactive_file 30000\nactive_file 4000\n");
        assertThat(headroom().getAsLong()).isEqualTo(234_000);
    }

    @Test
    void findsAContainersLimitAtTheMountPointAndFollowsItsUsage() throws IOException {
        write("proc/meminfo", MEMINFO);
        write("proc/self/cgroup", "5:cpu:/docker/abc\n4:blkio,memory:/docker/abc\n");
        write("sys/fs/cgroup/memory/memory.limit_in_bytes", "500000\n");
        write("sys/fs/cgroup/memory/memory.usage_in_bytes", "300000\n");
        write("sys/fs/cgroup/memory/memory.stat", "inactive_file 1\ntotal_inactive_file 50000\n");
        Headroom headroom = headroom();
        assertThat(headroom.getAsLong()).isEqualTo(250_000);

        write("sys/fs/cgroup/memory/memory.usage_in_bytes", "600000\n");
        assertThat(headroom.getAsLong()).isZero();
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void readsThisMachine() {
        Headroom headroom = Headroom.ofThisProcess();
        assertThat(headroom.totalBytes()).isLessThan(Headroom.UNKNOWN);
        assertThat(headroom.getAsLong()).isBetween(1L, headroom.totalBytes());
    }

    private Headroom headroom() {
        return new Headroom(root.toFile());
    }

    private void write(String file, String text) throws IOException {
        Files.createDirectories(root.resolve(file).getParent());
        Files.writeString(root.resolve(file), text);
    }
}
