package casement.memory;

import static casement.memory.Containers.NO_ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Access by address does what the JDK's would, and is refused wherever that would be. */
class RawAccessTest {
    private static final int BYTES = 96;

    @AutoClose private final Arena shared = Arena.ofShared();

    @Test
    void copiesOfEveryShortLengthMayOverlap() {
        byte[] noise = new byte[BYTES];
        new Random(1).nextBytes(noise);
        for (MemorySegment memory :
                List.of(
                        SegmentKind.NATIVE.allocate(BYTES),
                        SegmentKind.LONGS.allocate(BYTES),
                        shared.allocate(BYTES))) {
            for (int length = 0; length <= 40; length++) {
                for (int to = 0; to <= 50; to++) {
                    byte[] expected = noise.clone();
                    System.arraycopy(noise, 25, expected, to, length);
                    Bytes.copy(memory.copyFrom(MemorySegment.ofArray(noise)), 25, memory, to, length);
                    assertArrayEquals(expected, memory.toArray(JAVA_BYTE));
                }
            }
        }
    }

    @Test
    void aContainerIsReachedFromItsFirstByteToItsLast() {
        ByteBuffer direct = ByteBuffer.allocateDirect(BYTES + 8).slice(8, BYTES).order(ByteOrder.nativeOrder());
        try (Arena confined = Arena.ofConfined()) {
            for (Object container :
                    List.of(
                            new byte[BYTES],
                            new short[BYTES / 2],
                            new char[BYTES / 2],
                            new int[BYTES / 4],
                            new float[BYTES / 4],
                            new long[BYTES / 8],
                            new double[BYTES / 8],
                            ByteBuffer.allocate(BYTES + 3).slice(3, BYTES).position(5),
                            IntBuffer.allocate(BYTES).slice(3, BYTES / 4),
                            FloatBuffer.allocate(BYTES).slice(3, BYTES / 4),
                            LongBuffer.allocate(BYTES).slice(3, BYTES / 8),
                            DoubleBuffer.allocate(BYTES).slice(3, BYTES / 8),
                            direct,
                            direct.asIntBuffer(),
                            direct.asDoubleBuffer(),
                            MemorySegment.ofArray(new int[BYTES]).asSlice(7, BYTES),
                            confined.allocate(BYTES),
                            confined.allocate(BYTES).asByteBuffer())) {
                MemorySegment memory = Buffers.segment(container).fill((byte) 0);
                long address = Containers.address(container, BYTES, false);
                assertThat(address).as("%s", container).isNotEqualTo(NO_ADDRESS);
                RawAccess.putWord(Containers.base(container), address + BYTES - 1, 1, 42);
                assertThat(memory.get(JAVA_BYTE, BYTES - 1)).isEqualTo((byte) 42);
                assertThat(Containers.address(container, BYTES + 1, false)).isEqualTo(NO_ADDRESS);
            }
        }
    }

    @Test
    void whatMayBeClosedOrMustNotBeWrittenHasNoAddress() {
        MemorySegment closed;
        try (Arena confined = Arena.ofConfined()) {
            closed = confined.allocate(BYTES);
            assertThat(CompletableFuture.supplyAsync(() -> Containers.address(closed, 1, false)).join())
                    .isEqualTo(NO_ADDRESS);
        }
        for (Object container :
                List.of(
                        closed,
                        shared.allocate(BYTES),
                        shared.allocate(BYTES).asByteBuffer(),
                        MemorySegment.ofArray(new byte[BYTES]).asReadOnly(),
                        ByteBuffer.allocate(BYTES).asReadOnlyBuffer(),
                        ByteBuffer.allocateDirect(BYTES).asReadOnlyBuffer(),
                        new boolean[BYTES],
                        new Object[BYTES],
                        "text")) {
            assertThat(Containers.address(container, 1, false)).as("%s", container).isEqualTo(NO_ADDRESS);
        }
    }

    @Test
    void arithmeticNeedsNativeOrder() {
        ByteOrder other =
                ByteOrder.nativeOrder() == ByteOrder.BIG_ENDIAN ? ByteOrder.LITTLE_ENDIAN : ByteOrder.BIG_ENDIAN;
        for (ByteBuffer buffer : List.of(ByteBuffer.allocate(BYTES), ByteBuffer.allocateDirect(BYTES))) {
            assertThat(Containers.address(buffer.order(other), 8, true)).isEqualTo(NO_ADDRESS);
            assertThat(Containers.address(buffer.asLongBuffer(), 8, true)).isEqualTo(NO_ADDRESS);
        }
    }
}
