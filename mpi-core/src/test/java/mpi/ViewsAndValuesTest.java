package mpi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Slices, complex numbers, counts and versions, none of which needs a running job. */
class ViewsAndValuesTest {
    @Test
    void aSliceCountsFromIndexZeroAndMovesItsSource() {
        ByteBuffer source = ByteBuffer.allocateDirect(16).position(9).limit(10);

        ByteBuffer slice = MPI.slice(source, 4).put(0, (byte) 7);

        assertThat(source.get(4)).isEqualTo((byte) 7);
        assertThat(List.of(source.position(), source.limit(), slice.capacity())).containsExactly(4, 16, 12);
        assertThat(slice.order()).isEqualTo(ByteOrder.nativeOrder());
        assertThatThrownBy(() -> MPI.slice(source, 17))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining("offset 17");
    }

    @Test
    void everyKindOfArrayAndBufferCanBeSliced() {
        List<Buffer> twiceSliced =
                List.of(
                        MPI.slice(MPI.slice(new byte[5], 1), 2),
                        MPI.slice(MPI.slice(new char[5], 1), 2),
                        MPI.slice(MPI.slice(new short[5], 1), 2),
                        MPI.slice(MPI.slice(new int[5], 1), 2),
                        MPI.slice(MPI.slice(new long[5], 1), 2),
                        MPI.slice(MPI.slice(new float[5], 1), 2),
                        MPI.slice(MPI.slice(new double[5], 1), 2));

        assertThat(twiceSliced).allMatch(slice -> slice.arrayOffset() == 3 && slice.capacity() == 2);
    }

    @Test
    void doubleComplexWritesThrough() {
        double[] array = {1, 2, 0, 0};
        DoubleComplex second = DoubleComplex.get(array, 1);
        second.putReal(DoubleComplex.get(array).getImag());
        second.putImag(DoubleComplex.get(DoubleBuffer.wrap(array)).getReal());
        ByteBuffer bytes =
                ByteBuffer.allocate(32).order(ByteOrder.LITTLE_ENDIAN).putDouble(5).putDouble(6).putDouble(7);

        assertThat(array).containsExactly(1, 2, 2, 1);
        assertThat(DoubleComplex.get(DoubleBuffer.wrap(array), 1).getImag()).isEqualTo(1);
        assertThat(second.getBuffer()).isEqualTo(DoubleBuffer.wrap(new double[] {2, 1}));
        assertThat(List.of(DoubleComplex.get(bytes).getImag(), DoubleComplex.get(bytes, 1).getReal()))
                .containsExactly(6d, 7d);
    }

    @Test
    void floatComplexWritesThrough() {
        FloatBuffer buffer = FloatBuffer.wrap(new float[] {3, 4, 0, 0});
        FloatComplex.get(buffer, 1).putReal(FloatComplex.get(buffer.array()).getImag());
        FloatComplex.get(buffer.array(), 1).putImag(FloatComplex.get(buffer).getReal());
        ByteBuffer bigEndian = ByteBuffer.allocate(16).putFloat(5).putFloat(6).putFloat(7);

        assertThat(buffer.array()).containsExactly(3, 4, 4, 3);
        assertThat(FloatComplex.get(bigEndian).getImag()).isEqualTo(6);
        assertThat(FloatComplex.get(bigEndian, 1).getBuffer().get(0)).isEqualTo(7);
    }

    @Test
    void countsCompareByValue() {
        Count count = new Count(1);
        count.setCount(1L << 40);

        assertThat(count.getCount()).isEqualTo(1L << 40);
        assertThat(count)
                .isEqualTo(new Count(1L << 40))
                .hasSameHashCodeAs(new Count(1L << 40))
                .hasToString("1099511627776")
                .isGreaterThan(new Count(2))
                .isNotEqualTo(new Count(0));
    }

    @Test
    void versionsAreKnownBeforeInit() {
        Version version = MPI.getVersion();

        assertThat(List.of(version.getVersion(), version.getSubVersion())).containsExactly(3, 1);
        assertThat(MPI.getLibVersion()).startsWith("Casement ").endsWith("MPI " + version);
    }

    @Test
    void aProgramsOwnExceptionsKeepTheirMessageOrCause() {
        Throwable cause = new ArithmeticException("why");

        assertThat(new MPIException("what")).hasMessage("what").hasNoCause();
        assertThat(new MPIException(cause)).hasMessageContaining("why").cause().isSameAs(cause);
    }

    @Test
    void predefinedObjectsPrintTheirNames() {
        assertThat(List.of(MPI.SUM, MPI.INFO_NULL, MPI.INFO_ENV, MPI.DOUBLE))
                .hasToString("[MPI_SUM, MPI_INFO_NULL, MPI_INFO_ENV, MPI_DOUBLE]");
        assertThat(MPI.GROUP_EMPTY.toString()).startsWith("world ranks");
        assertThat(Status.ofProcNull()).hasToString("Status[source=-2, tag=-1, bytes=0]");
    }
}
