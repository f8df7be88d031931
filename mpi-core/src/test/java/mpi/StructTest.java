package mpi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Structs are defined and read without a running job, as programs do in static initialisers. */
class StructTest {
    private static final class Plain extends Struct {
        @Override
        protected Struct.Data newData() {
            return new Struct.Data() {};
        }
    }

    private final Struct struct = new Plain();

    @Test
    void fieldsFollowEachOtherWithoutPaddingButTheExtentIsRoundedUp() {
        int[] offsets = {
            struct.addByte(),
            struct.addChar(),
            struct.addShort(),
            struct.addInt(),
            struct.addLong(),
            struct.addFloat(),
            struct.addDouble(),
            struct.addStruct(MPI.shortInt),
            struct.addData(MPI.DOUBLE_COMPLEX),
            struct.addByte(2),
            struct.addChar(2),
            struct.addShort(2),
            struct.addInt(2),
            struct.addLong(2),
            struct.addFloat(2),
            struct.addDouble(2),
            struct.addStruct(MPI.longInt, 2),
            struct.setOffset(200).addData(MPI.BOOLEAN, 3)
        };

        assertThat(offsets).containsExactly(0, 1, 3, 5, 9, 17, 21, 29, 37, 53, 55, 59, 63, 71, 87, 95, 111, 200);
        assertThat(struct.getExtent()).isEqualTo(208);
        assertThat(struct.getType()).isSameAs(struct.getType());
        assertThat(struct.getType().layout().size()).isEqualTo(136);
    }

    @Test
    void viewsUseTheBuffersOwnOrder() {
        struct.addByte(64);
        ByteBuffer buffer = ByteBuffer.allocate(128);
        Struct.Data data = struct.getData(buffer, 1);
        data.putByte(0, (byte) 1);
        data.putByte(0, 1, (byte) 2);
        data.putChar(2, 'a');
        data.putChar(2, 1, 'b');
        data.putShort(6, (short) 3);
        data.putShort(6, 1, (short) 4);
        data.putInt(10, 5);
        data.putInt(10, 1, 6);
        data.putLong(18, 7);
        data.putLong(18, 1, 8);
        data.putFloat(34, 9);
        data.putFloat(34, 1, 10);
        data.putDouble(42, 11);
        data.putDouble(42, 1, 12);

        ByteBuffer expected =
                ByteBuffer.allocate(128).position(64).put((byte) 1).put((byte) 2).putChar('a').putChar('b');
        expected.putShort((short) 3).putShort((short) 4).putInt(5).putInt(6).putLong(7).putLong(8);
        expected.putFloat(9).putFloat(10).putDouble(11).putDouble(12);
        assertThat(buffer.array()).isEqualTo(expected.array());
        assertThat(
                        new double[] {
                            data.getByte(0),
                            data.getByte(0, 1),
                            data.getChar(2),
                            data.getChar(2, 1),
                            data.getShort(6),
                            data.getShort(6, 1),
                            data.getInt(10),
                            data.getInt(10, 1),
                            (double) data.getLong(18),
                            (double) data.getLong(18, 1),
                            data.getFloat(34),
                            data.getFloat(34, 1),
                            data.getDouble(42),
                            data.getDouble(42, 1)
                        })
                .containsExactly(1, 2, 'a', 'b', 3, 4, 5, 6, 7, 8, 9, 10, 11, 12);
        assertThat(data.getBuffer().getInt(10)).isEqualTo(5);
        assertThat(buffer.position()).isZero();
        assertThatThrownBy(() -> data.getLong(0, 1 << 29)).isInstanceOf(IndexOutOfBoundsException.class);
    }

    @Test
    void nestedStructsAreViewsOfTheSameBytes() {
        struct.addLong();
        int pairs = struct.addStruct(MPI.int2, 2);
        byte[] array = new byte[2 * struct.getExtent()];
        Struct.Data second = struct.getData(array, 1);
        Int2.Data a = second.getData(MPI.int2, pairs);
        Int2.Data b = second.getData(MPI.int2, pairs, 1);
        a.putValue(1);
        b.putValue(2);
        b.putIndex(3);

        assertThat(nativeBytes(array).getInt(32)).isEqualTo(1);
        assertThat(List.of(b.getValue(), b.getIndex())).containsExactly(2, 3);
        assertThat(nativeBytes(array).getInt(44)).isEqualTo(3);
    }

    @Test
    void pairsLieAsTheirDatatypesDo() {
        byte[] array = new byte[16];
        ByteBuffer bytes = nativeBytes(array);

        ShortInt.Data shortInt = MPI.shortInt.getData(array);
        shortInt.putValue((short) 1);
        shortInt.putIndex(2);
        assertThat(List.of(bytes.getShort(0), bytes.getInt(4)))
                .isEqualTo(List.of((short) 1, 2))
                .isEqualTo(List.of(shortInt.getValue(), shortInt.getIndex()));

        FloatInt.Data floatInt = MPI.floatInt.getData(bytes);
        floatInt.putValue(3);
        floatInt.putIndex(4);
        assertThat(List.of(bytes.getFloat(0), bytes.getInt(4)))
                .isEqualTo(List.of(3f, 4))
                .isEqualTo(List.of(floatInt.getValue(), floatInt.getIndex()));

        LongInt.Data longInt = MPI.longInt.getData(array);
        longInt.putValue(5);
        longInt.putIndex(6);
        assertThat(List.of(bytes.getLong(0), bytes.getInt(8)))
                .isEqualTo(List.of(5L, 6))
                .isEqualTo(List.of(longInt.getValue(), longInt.getIndex()));

        DoubleInt.Data doubleInt = MPI.doubleInt.getData(array);
        doubleInt.putValue(7);
        doubleInt.putIndex(8);
        assertThat(List.of(bytes.getDouble(0), bytes.getInt(8)))
                .isEqualTo(List.of(7d, 8))
                .isEqualTo(List.of(doubleInt.getValue(), doubleInt.getIndex()));

        assertThat(List.of(MPI.int2, MPI.shortInt, MPI.floatInt, MPI.longInt, MPI.doubleInt))
                .map(Struct::getExtent)
                .containsExactly(8, 8, 8, 16, 16);
    }

    @Test
    void aFieldOfAnyDatatypeIsReachedAsABuffer() {
        struct.addDouble();
        int numbers = struct.addData(MPI.DOUBLE_COMPLEX, 2);
        byte[] array = new byte[struct.getExtent()];
        Struct.Data data = struct.getData(array);

        data.getBuffer(MPI.DOUBLE_COMPLEX, numbers).putDouble(0, 1);
        data.getBuffer(MPI.DOUBLE_COMPLEX, numbers, 1).putDouble(0, 2);

        assertThat(List.of(nativeBytes(array).getDouble(8), nativeBytes(array).getDouble(24))).containsExactly(1d, 2d);
    }

    @Test
    void impossibleFieldsAreRefused() {
        struct.addLong();

        assertThatThrownBy(() -> struct.setOffset(7)).isInstanceOf(IllegalArgumentException.class);
        assertThatThrownBy(() -> struct.addInt(-1)).isInstanceOf(MPIException.class).hasMessageContaining("-1 items");
        assertThatThrownBy(() -> struct.addLong(1 << 28)).isInstanceOf(MPIException.class);
        assertThat(struct.getExtent()).isEqualTo(8);
        assertThatThrownBy(struct::addInt).isInstanceOf(AssertionError.class);
    }

    private static ByteBuffer nativeBytes(byte[] array) {
        return ByteBuffer.wrap(array).order(ByteOrder.nativeOrder());
    }
}
