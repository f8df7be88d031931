package casement.tests.types;

import static casement.tests.Errors.assertError;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.stream.IntStream;
import mpi.Comm;
import mpi.Datatype;
import mpi.MPI;
import mpi.junit.MpiTest;
import org.junit.jupiter.api.Test;

@MpiTest
class DatatypeTest {
    @Test
    void gettersCountBaseElements() {
        assertThat(measures(MPI.DOUBLE)).containsExactly(1, 0, 1, 0, 1);
        assertThat(measures(MPI.DOUBLE_COMPLEX)).containsExactly(2, 0, 2, 0, 2);
        assertThat(measures(MPI.SHORT_INT)).containsExactly(6, 0, 8, 0, 8);
        assertThat(measures(MPI.DOUBLE_INT)).containsExactly(12, 0, 16, 0, 12);
        assertThat(measures(Datatype.createIndexed(new int[] {2, 1}, new int[] {5, 1}, MPI.INT)))
                .containsExactly(3, 1, 6, 1, 6);
        assertThat(measures(Datatype.createResized(MPI.LONG, -8, 28))).containsExactly(1, -1, 3, 0, 1);
        assertThat(
                        measures(
                                Datatype.createStruct(
                                        new int[] {1, 1}, new int[] {0, 8}, new Datatype[] {MPI.DOUBLE, MPI.BYTE})))
                .containsExactly(9, 0, 16, 0, 9);
    }

    @Test
    void typesBeyondAnIntHaveSizesInBytes() {
        Datatype huge = Datatype.createVector(1L << 32, 1, 2, MPI.INT);

        assertThat(huge.byteSize()).isEqualTo(1L << 34);
        assertThat(huge.byteExtent()).isEqualTo((1L << 35) - 4);
        assertThat(huge.getSize()).isEqualTo(MPI.UNDEFINED);
        assertError(MPI.ERR_ARG, huge::getExtent, "does not fit an int");
        assertError(MPI.ERR_COUNT, () -> MPI.COMM_WORLD.packSize(1, huge), "17179869184 bytes");
    }

    @MpiTest
    @MpiTest(nodes = 2)
    void everyConstructorSelectsItsElements() {
        int[] lengths = {2, 1};
        assertSelects(Datatype.createContiguous(2, MPI.INT), 0, 1, 2, 3);
        assertSelects(Datatype.createVector(2, 2, 3, MPI.INT), 0, 1, 3, 4, 5, 6, 8, 9);
        assertSelects(Datatype.createHVector(2, 1, 12, MPI.INT), 0, 3, 4, 7);
        assertSelects(Datatype.createIndexed(lengths, new int[] {3, 1}, MPI.INT), 3, 4, 1, 7, 8, 5);
        assertSelects(Datatype.createHIndexed(lengths, new int[] {12, 4, 99}, MPI.INT), 3, 4, 1, 7, 8, 5);
        assertSelects(
                Datatype.createStruct(lengths, new int[] {0, 12}, new Datatype[] {MPI.INT, MPI.INT2}),
                0,
                1,
                3,
                4,
                5,
                6,
                8,
                9);
        assertSelects(Datatype.createResized(Datatype.createVector(2, 1, 4, MPI.INT), 0, 4), 0, 4, 1, 5);
    }

    @Test
    void aTypeOutlivesItsPartsAndMustBeCommitted() {
        Datatype inner = Datatype.createVector(2, 1, 2, MPI.INT);
        Datatype outer = Datatype.createContiguous(1, inner);
        inner.free();

        assertThat(inner.isNull()).isTrue();
        assertError(MPI.ERR_TYPE, inner::getSize, "freed");
        assertError(MPI.ERR_TYPE, inner::free, "freed");
        inner.close();
        assertError(MPI.ERR_TYPE, () -> MPI.COMM_WORLD.pack(new int[3], 1, outer.dup(), new byte[8], 0), "commit()");
        assertSelects(outer, 0, 2, 3, 5);
    }

    @Test
    void predefinedTypesCannotBeFreedButTheirDuplicatesCan() {
        assertError(MPI.ERR_TYPE, MPI.INT::free, "predefined");
        Datatype copy = MPI.INT.clone();
        assertThat(MPI.COMM_WORLD.pack(new int[1], 1, copy, new byte[4], 0)).isEqualTo(4);
        copy.close();

        assertThat(List.of(MPI.INT.isNull(), copy.isNull(), MPI.DATATYPE_NULL.isNull()))
                .containsExactly(false, true, true);
    }

    @Test
    void badArgumentsNameTheirValues() {
        int[] one = {1};
        assertError(
                MPI.ERR_COUNT, () -> Datatype.createContiguous(-2, MPI.INT), "Datatype.createContiguous", "count=-2");
        assertError(MPI.ERR_ARG, () -> Datatype.createVector(1, -3, 1, MPI.INT), "blockLength=-3");
        assertError(MPI.ERR_ARG, () -> Datatype.createIndexed(new int[] {1, -1}, new int[2], MPI.INT), "[1]=-1");
        assertError(MPI.ERR_ARG, () -> Datatype.createHIndexed(one, new int[0], MPI.INT), "displacements has 0");
        assertError(MPI.ERR_ARG, () -> Datatype.createIndexed(null, one, MPI.INT), "blockLengths is null");
        assertError(MPI.ERR_ARG, () -> Datatype.createStruct(one, one, new Datatype[0]), "types has 0");
        assertError(MPI.ERR_TYPE, () -> Datatype.createStruct(one, one, new Datatype[1]), "null");
        assertError(MPI.ERR_TYPE, () -> Datatype.createHVector(1, 1, 1, MPI.DATATYPE_NULL), "DATATYPE_NULL");
    }

    @Test
    void namesAreKeptAndCut() {
        Datatype type = MPI.INT.dup();
        assertThat(List.of(MPI.INT.getName(), type.getName())).containsExactly("MPI_INT", "");

        type.setName("x".repeat(100));

        assertThat(type.getName()).isEqualTo("x".repeat(MPI.MAX_OBJECT_NAME - 1)).isEqualTo(type.toString());
        assertError(MPI.ERR_ARG, () -> type.setName(null), "null");
    }

    @Test
    void attributesHoldTheObjectItselfAndOutliveTheirKey() {
        Object notSerializable = new Object();
        int key = Datatype.createKeyval();
        Datatype type = MPI.INT.dup();
        assertThat(type.getAttr(key)).isNull();

        type.setAttr(key, notSerializable);
        Datatype copy = type.dup();
        type.deleteAttr(key);
        assertThat(type.getAttr(key)).isNull();
        Datatype.freeKeyval(key);

        assertThat(copy.getAttr(key)).isSameAs(notSerializable);
        assertError(MPI.ERR_KEYVAL, () -> type.setAttr(key, 1), "has been freed");
        assertError(MPI.ERR_KEYVAL, () -> Datatype.freeKeyval(key), "has been freed");
        assertError(MPI.ERR_KEYVAL, () -> type.getAttr(MPI.KEYVAL_INVALID), "keyval -1");
        assertError(MPI.ERR_KEYVAL, () -> type.deleteAttr(Comm.createKeyval()), "for COMM attributes");
    }

    @Test
    void packedDataIsTheElementsBackToBack() {
        Datatype ends = Datatype.createVector(2, 1, 2, MPI.SHORT);
        ends.commit();
        byte[] packed = new byte[MPI.COMM_WORLD.packSize(1, ends) + MPI.COMM_WORLD.packSize(2, MPI.BOOLEAN)];

        int position = MPI.COMM_WORLD.pack(new short[] {7, 8, 9}, 1, ends, packed, 0);
        assertThat(MPI.COMM_WORLD.pack(new boolean[] {false, true}, 2, MPI.BOOLEAN, packed, position)).isEqualTo(6);
        assertThat(packed)
                .isEqualTo(
                        ByteBuffer.allocate(6)
                                .order(ByteOrder.nativeOrder())
                                .putShort((short) 7)
                                .putShort((short) 9)
                                .put(5, (byte) 1)
                                .array());

        short[] numbers = {-1, -1, -1};
        boolean[] flags = {true, false};
        position = MPI.COMM_WORLD.unpack(packed, 0, numbers, 1, ends);
        assertThat(MPI.COMM_WORLD.unpack(packed, position, flags, 2, MPI.BOOLEAN)).isEqualTo(6);
        assertThat(numbers).containsExactly(7, -1, 9);
        assertThat(flags).containsExactly(false, true);
    }

    @Test
    void packingPastTheEndWritesNothing() {
        byte[] packed = new byte[8];
        int[] data = {1, 2};

        assertError(MPI.ERR_TRUNCATE, () -> MPI.COMM_WORLD.pack(data, 1, MPI.INT, packed, 8), "4 bytes", "position 8");
        assertError(MPI.ERR_TRUNCATE, () -> MPI.COMM_WORLD.pack(data, 2, MPI.INT, packed, 1), "has 7");
        assertError(MPI.ERR_TRUNCATE, () -> MPI.COMM_WORLD.unpack(packed, 1, data, 2, MPI.INT), "has 7");
        assertError(MPI.ERR_ARG, () -> MPI.COMM_WORLD.pack(data, 1, MPI.INT, packed, -1), "position -1");
        assertError(MPI.ERR_BUFFER, () -> MPI.COMM_WORLD.pack(data, 1, MPI.INT, null, 0), "null");
        assertThat(packed).containsOnly(0);
        assertThat(data).containsExactly(1, 2);
    }

    private static int[] measures(Datatype type) {
        return new int[] {type.getSize(), type.getLb(), type.getExtent(), type.getTrueLb(), type.getTrueExtent()};
    }

    /** Sends two items to the other rank, out of an array that holds its own indices. */
    private static void assertSelects(Datatype type, int... indices) {
        try (type) {
            type.commit();
            int other = 1 - MPI.COMM_WORLD.getRank();
            int[] received = new int[indices.length];
            MPI.COMM_WORLD.sendRecv(
                    IntStream.range(0, 10).toArray(), 2, type, other, 0, received, indices.length, MPI.INT, other, 0);
            assertThat(received).containsExactly(indices);
        }
    }
}
