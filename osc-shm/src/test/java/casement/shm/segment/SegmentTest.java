package casement.shm.segment;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import casement.os.Platform;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SegmentTest {
    private static final long BYTES = 8L << 30;

    @TempDir Path directory;

    @ParameterizedTest
    @ValueSource(strings = {"memfd", "file"})
    void aMappingSeesTheCreatorsStoresAndOutlivesIt(String backend) throws IOException {
        long far = 5L << 30;
        Mapping peer;
        try (Segment segment = create(backend)) {
            peer = Mapping.attach(SegmentDescriptor.decode(segment.descriptor().encode()));
            segment.reserve(far, 4096);
            segment.memory().set(JAVA_LONG, far, 42);
            peer.memory().set(JAVA_LONG, far + 8, 43);
            assertThat(segment.memory().get(JAVA_LONG, far + 8)).isEqualTo(43);
        }
        assertThat(peer.memory().get(JAVA_LONG, far)).isEqualTo(42);
        peer.detach();
        peer.detach();
    }

    @ParameterizedTest
    @ValueSource(strings = {"memfd", "file"})
    void aRangeThatIsReservedAgainReadsAsZeros(String backend) throws IOException {
        long bytes = 2 * Segment.HUGE_PAGE + 16_384;
        try (Segment segment = create(backend)) {
            MemorySegment range = segment.memory().asSlice(Segment.HUGE_PAGE, bytes);
            segment.reserve(Segment.HUGE_PAGE, bytes);
            range.fill((byte) 1);
            segment.discard(Segment.HUGE_PAGE, bytes);
            segment.reserve(Segment.HUGE_PAGE, bytes);
            assertThat(range.mismatch(MemorySegment.ofArray(new byte[(int) bytes]))).isEqualTo(-1);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"memfd", "file"})
    void onlyTheOwnerMayOpenIt(String backend) throws IOException {
        try (Segment segment = create(backend)) {
            assertThat(Files.getPosixFilePermissions(Path.of(segment.descriptor().path())))
                    .isEqualTo(PosixFilePermissions.fromString("rw-------"));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"memfd", "file"})
    void closingAndUnlinkingAreIdempotentAndLeaveNothingToAttach(String backend) throws IOException {
        Segment segment = create(backend);
        segment.unlink();
        segment.unlink();
        segment.close();
        segment.close();
        assertThat(directory).isEmptyDirectory();
        assertThatIOException().isThrownBy(() -> Mapping.attach(segment.descriptor()));
    }

    /** What a rank finds when another container's path leads to something of its own. */
    @ParameterizedTest
    @ValueSource(strings = {"memfd", "file"})
    void attachingRefusesAnythingElseAtThePath(String backend) throws IOException {
        try (Segment wanted = create(backend);
                Segment other = create(backend)) {
            String nonce = wanted.descriptor().nonce();
            Path shortFile = Files.writeString(directory.resolve("short"), "text");
            for (String path : new String[] {other.descriptor().path(), shortFile.toString(), directory.toString()}) {
                assertThatIOException()
                        .isThrownBy(() -> Mapping.attach(new SegmentDescriptor(nonce, BYTES, path)))
                        .withMessageContaining(path);
            }
        }
    }

    @Test
    void creationRemovesAbandonedSegmentsAndNothingElse() throws IOException {
        Path abandoned = Files.writeString(directory.resolve("casement-segment-" + "0".repeat(32)), "pages");
        Path unrelated = Files.writeString(directory.resolve("casement-segment-notes"), "text");
        try (Segment first = create("file");
                Segment second = create("file")) {
            assertThat(abandoned).doesNotExist();
            assertThat(unrelated).exists();
            assertThat(Path.of(first.descriptor().path())).exists();
            assertThat(Path.of(second.descriptor().path())).exists();
        }
    }

    @Test
    void aDescriptorSurvivesSpacesInItsPath() {
        SegmentDescriptor descriptor = new SegmentDescriptor("ab", 7, "/a b/c d");
        assertThat(SegmentDescriptor.decode(descriptor.encode())).isEqualTo(descriptor);
    }

    private Segment create(String backend) throws IOException {
        assumeTrue(backend.equals("file") || Platform.isLinux());
        return Segment.create(backend.equals("file") ? Backend.files(directory) : Backend.memfd(), BYTES);
    }
}
