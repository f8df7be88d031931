package casement.tests.coll;

import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static org.assertj.core.api.Assertions.assertThat;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.random.RandomGenerator;
import mpi.Datatype;
import mpi.MPI;

/**
 * A buffer of items, each a {@code long} held as two ints, in a container of a random kind. The ints are adjacent, or
 * each followed by a gap. Gaps and the space behind the last item must never change.
 */
final class Items {
    static final long BLANK = 0x5555_5555_5555_5555L;
    private static final int GUARD = 0x7777_7777;

    private static final Datatype DENSE = committed(Datatype.createContiguous(2, MPI.INT));
    private static final Datatype SPREAD =
            committed(Datatype.createResized(Datatype.createVector(2, 1, 2, MPI.INT), 0, 4 * Integer.BYTES));

    final Object buffer;
    final Datatype type;
    private final MemorySegment memory;
    private final int count;
    private final int spacing;

    Items(long[] values, boolean spread, RandomGenerator random, Arena confined) {
        count = values.length;
        spacing = spread ? 2 : 1;
        type = spread ? SPREAD : DENSE;
        int[] ints = new int[2 * count * spacing + 2];
        Arrays.fill(ints, GUARD);
        for (int i = 0; i < count; i++) {
            ints[2 * i * spacing] = (int) (values[i] >> 32);
            ints[(2 * i + 1) * spacing] = (int) values[i];
        }
        int bytes = ints.length * Integer.BYTES;
        buffer =
                switch (random.nextInt(7)) {
                    case 0 -> new int[ints.length];
                    case 1 -> ByteBuffer.allocate(bytes).order(ByteOrder.nativeOrder());
                    case 2 -> ByteBuffer.allocateDirect(bytes).order(ByteOrder.nativeOrder());
                    case 3 -> confined.allocate(bytes);
                    case 4 -> MPI.slice(MPI.newByteBuffer(bytes + 3), 3);
                    default -> MPI.newIntBuffer(ints.length);
                };
        memory =
                switch (buffer) {
                    case int[] array -> MemorySegment.ofArray(array);
                    case Buffer nio -> MemorySegment.ofBuffer(nio);
                    default -> (MemorySegment) buffer;
                };
        memory.copyFrom(MemorySegment.ofArray(ints));
    }

    /** The distance between items, in bytes. */
    int extent() {
        return 2 * spacing * Integer.BYTES;
    }

    void assertHolds(long[] expected) {
        int[] ints = memory.toArray(JAVA_INT_UNALIGNED);
        long[] actual = new long[count];
        for (int i = 0; i < count; i++) {
            actual[i] = (long) ints[2 * i * spacing] << 32 | Integer.toUnsignedLong(ints[(2 * i + 1) * spacing]);
            ints[2 * i * spacing] = GUARD;
            ints[(2 * i + 1) * spacing] = GUARD;
        }
        assertThat(Arrays.mismatch(actual, expected))
                .as("the first wrong item of %d in %s", count, buffer)
                .isEqualTo(-1);
        assertThat(Arrays.stream(ints).allMatch(value -> value == GUARD))
                .as("the gaps of %s are untouched", buffer)
                .isTrue();
    }

    private static Datatype committed(Datatype type) {
        type.commit();
        return type;
    }
}
