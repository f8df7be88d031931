package casement.collective.schedule;

import static casement.collective.schedule.Pattern.ALL_GATHER;
import static casement.collective.schedule.Pattern.ALL_REDUCE;
import static casement.collective.schedule.Pattern.ALL_TO_ALL;
import static casement.collective.schedule.Pattern.BARRIER;
import static casement.collective.schedule.Pattern.BROADCAST;
import static casement.collective.schedule.Pattern.EXCLUSIVE_SCAN;
import static casement.collective.schedule.Pattern.GATHER;
import static casement.collective.schedule.Pattern.REDUCE;
import static casement.collective.schedule.Pattern.REDUCE_SCATTER;
import static casement.collective.schedule.Pattern.SCAN;
import static casement.collective.schedule.Pattern.SCATTER;
import static org.assertj.core.api.Assertions.assertThat;

import casement.collective.schedule.Simulation.Rank;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.Random;
import java.util.Set;
import java.util.function.LongBinaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.FieldSource;

/** Checks the algorithms on more ranks and placements than processes could cover. */
class PlannerTest {
    /** The patterns that have algorithms to choose from. */
    static final Set<Pattern> PLANNED =
            EnumSet.of(
                    BROADCAST,
                    GATHER,
                    SCATTER,
                    ALL_GATHER,
                    ALL_TO_ALL,
                    REDUCE,
                    ALL_REDUCE,
                    REDUCE_SCATTER,
                    SCAN,
                    EXCLUSIVE_SCAN);

    /** Composes maps of the form ax + b, which is associative and does not commute. */
    private static final LongBinaryOperator COMPOSE =
            (f, g) -> {
                int a = (int) (f >> 32) | 1;
                int c = (int) (g >> 32) | 1;
                return Integer.toUnsignedLong(a * c) << 32 | Integer.toUnsignedLong(c * (int) f + (int) g);
            };

    /** One call, in which each rank's block or vector has {@code bytes} bytes. */
    private record Case(Pattern pattern, int[] nodes, int root, int bytes, boolean inPlace, boolean commutes) {
        static Case of(Pattern pattern, int[] nodes, int bytes) {
            return new Case(pattern, nodes, nodes.length / 3, bytes, false, true);
        }

        int size() {
            return nodes.length;
        }

        boolean isInPlace(int rank) {
            return inPlace
                    && switch (pattern) {
                        case GATHER, REDUCE -> rank == root;
                        case ALL_GATHER, ALL_REDUCE, SCAN, EXCLUSIVE_SCAN -> true;
                        default -> false;
                    };
        }

        int inputBytes() {
            return pattern == SCATTER || pattern == ALL_TO_ALL || pattern == REDUCE_SCATTER ? bytes * size() : bytes;
        }

        Shape shape(int rank) {
            Shape shape = new Shape();
            shape.reset(pattern, root);
            shape.bytes = pattern == REDUCE_SCATTER ? inputBytes() : bytes;
            shape.inPlace = isInPlace(rank);
            shape.commutes = commutes;
            shape.sent.resize(size());
            IntStream.range(0, size()).forEach(i -> shape.sent.set(i, (long) i * bytes, bytes));
            return shape;
        }

        /** The sequential model: a rank's result, or null if it gets none. */
        long[] expected(long[][] inputs, int rank, LongBinaryOperator operator) {
            return switch (pattern) {
                case BROADCAST -> rank == root ? null : inputs[root];
                case GATHER -> rank == root ? join(inputs) : null;
                case ALL_GATHER -> join(inputs);
                case SCATTER -> block(inputs[root], rank);
                case ALL_TO_ALL -> join(Arrays.stream(inputs).map(input -> block(input, rank)).toArray(long[][]::new));
                case REDUCE -> rank == root ? fold(inputs, size(), operator) : null;
                case ALL_REDUCE -> fold(inputs, size(), operator);
                case REDUCE_SCATTER -> block(fold(inputs, size(), operator), rank);
                case SCAN -> fold(inputs, rank + 1, operator);
                case EXCLUSIVE_SCAN -> rank == 0 ? null : fold(inputs, rank, operator);
                default -> null;
            };
        }

        long[] block(long[] whole, int rank) {
            return Arrays.copyOfRange(whole, rank * bytes, (rank + 1) * bytes);
        }

        Simulation run(long[][] inputs, LongBinaryOperator operator, Random random) {
            Simulation simulation = new Simulation(nodes, this::shape, operator);
            for (Rank rank : simulation.ranks) {
                boolean gathers = pattern == GATHER || pattern == ALL_GATHER;
                rank.output = new long[gathers || pattern == ALL_TO_ALL ? bytes * size() : bytes];
                if (isInPlace(rank.number)) {
                    System.arraycopy(inputs[rank.number], 0, rank.output, gathers ? rank.number * bytes : 0, bytes);
                } else {
                    rank.input = inputs[rank.number];
                }
            }
            simulation.run(random);
            return simulation;
        }

        Simulation check(Random random) {
            long[][] inputs = inputs(random);
            LongBinaryOperator operator = commutes ? Long::sum : COMPOSE;
            Simulation simulation = run(inputs, operator, random);
            for (Rank rank : simulation.ranks) {
                long[] expected = expected(inputs, rank.number, operator);
                assertThat(expected == null ? -1 : Arrays.mismatch(expected, rank.output))
                        .as(
                                "the first wrong byte on rank %d of %s, nodes %s",
                                rank.number, this, Arrays.toString(nodes))
                        .isEqualTo(-1);
            }
            return simulation;
        }

        long[][] inputs(Random random) {
            long[][] inputs = new long[size()][];
            Arrays.setAll(inputs, rank -> random.longs(inputBytes()).toArray());
            return inputs;
        }
    }

    @ParameterizedTest
    @FieldSource("PLANNED")
    void agreesWithTheSequentialModel(Pattern pattern) {
        Random random = new Random(pattern.ordinal());
        for (int round = 0; round < 150; round++) {
            boolean large = round % 5 == 0;
            int[] nodes = randomNodes(random, 1 + random.nextInt(large ? 7 : 37));
            int bytes = large ? largeBytes(pattern, nodes.length) + random.nextInt(9) : random.nextInt(5);
            new Case(pattern, nodes, random.nextInt(nodes.length), bytes, random.nextBoolean(), random.nextBoolean())
                    .check(random);
        }
    }

    @ParameterizedTest
    @FieldSource("PLANNED")
    void smallDataTakesLogarithmicallyManyMessages(Pattern pattern) {
        Simulation simulation = Case.of(pattern, new int[128], 1).check(new Random(1));
        for (Rank rank : simulation.ranks) {
            long messages =
                    IntStream.range(0, rank.schedule.length())
                            .mapToObj(rank.schedule::round)
                            .flatMap(Arrays::stream)
                            .filter(step -> step.peer() != Step.NONE)
                            .count();
            assertThat(messages).isLessThanOrEqualTo(4 * 7);
        }
        assertThat(simulation.mostRounds()).isLessThanOrEqualTo(2 * 7 + 1);
    }

    @ParameterizedTest
    @EnumSource(names = {"BROADCAST", "REDUCE", "ALL_REDUCE", "SCAN", "EXCLUSIVE_SCAN"})
    void noRankSendsALargeVectorMoreThanTwice(Pattern pattern) {
        int bytes = largeBytes(pattern, 11);
        assertThat(Case.of(pattern, new int[11], bytes).check(new Random(2)).mostBytesSent())
                .isLessThanOrEqualTo(2L * bytes);
    }

    @ParameterizedTest
    @EnumSource(names = {"BROADCAST", "REDUCE"})
    void dataCrossesTheNetworkOnceForEachOtherNode(Pattern pattern) {
        int[] roundRobin = IntStream.range(0, 12).map(rank -> rank % 3).toArray();
        assertThat(Case.of(pattern, roundRobin, 100).check(new Random(3)).bytesBetweenNodes).isEqualTo(2 * 100);
    }

    @Test
    void allReduceAssociatesAlikeOnEveryRankWhateverTheTiming() {
        LongBinaryOperator neverAssociative = (left, right) -> Long.rotateLeft(left, 7) * 31 + right;
        Random random = new Random(4);
        for (int round = 0; round < 60; round++) {
            int[] nodes = randomNodes(random, 1 + random.nextInt(12));
            Case call = Case.of(ALL_REDUCE, nodes, round % 6 == 0 ? 50_000 : 3);
            long[][] inputs = call.inputs(random);
            long[] first = call.run(inputs, neverAssociative, random).ranks.getFirst().output;
            assertThat(call.run(inputs, neverAssociative, random).ranks)
                    .allMatch(rank -> Arrays.equals(first, rank.output));
        }
    }

    @Test
    void noRankLeavesABarrierThatOneHasNotEntered() {
        Random random = new Random(5);
        for (int round = 0; round < 100; round++) {
            int[] nodes = randomNodes(random, 2 + random.nextInt(40));
            Case barrier = Case.of(BARRIER, nodes, 0);
            barrier.check(random);
            Simulation simulation = new Simulation(nodes, barrier::shape, Long::sum);
            assertThat(simulation.finishersWithout(random.nextInt(nodes.length))).isEmpty();
        }
    }

    /** Enough for the algorithms for large data. */
    private static int largeBytes(Pattern pattern, int size) {
        return switch (pattern) {
            case BROADCAST -> 4 * (int) Movement.LARGE_BLOCK * size;
            case REDUCE, ALL_REDUCE, SCAN, EXCLUSIVE_SCAN -> (int) Movement.LARGE_BLOCK * size;
            default -> (int) Movement.LARGE_BLOCK;
        };
    }

    /** One node, or several with the ranks in order or scattered. */
    private static int[] randomNodes(Random random, int size) {
        int[] nodes = random.ints(size, 0, random.nextBoolean() ? 1 : 1 + random.nextInt(size)).toArray();
        if (random.nextBoolean()) {
            Arrays.sort(nodes);
        }
        return nodes;
    }

    private static long[] join(long[][] blocks) {
        return Arrays.stream(blocks).flatMapToLong(Arrays::stream).toArray();
    }

    private static long[] fold(long[][] inputs, int count, LongBinaryOperator operator) {
        long[] result = inputs[0].clone();
        Arrays.stream(inputs, 1, count)
                .forEach(input -> Arrays.setAll(result, i -> operator.applyAsLong(result[i], input[i])));
        return result;
    }
}
