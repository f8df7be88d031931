package casement.collective.schedule;

import static org.assertj.core.api.Assertions.assertThat;

import casement.collective.schedule.Step.Action;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.function.LongBinaryOperator;

/**
 * Runs the schedules of all ranks in one thread, with a {@code long} standing for each byte. It is as unkind as the
 * rules allow: steps run in random order, and a send is read only when it is received.
 */
final class Simulation {
    final List<Rank> ranks = new ArrayList<>();
    private final int[] nodes;
    private final LongBinaryOperator operator;
    long bytesBetweenNodes;

    static final class Rank {
        final int number;
        final Schedule schedule;
        long[] input = {};
        long[] output = {};
        final long[] scratch;
        long bytesSent;
        int round = -1;
        Step[] steps = {};
        boolean[] done = {};

        Rank(int number, Schedule schedule) {
            this.number = number;
            this.schedule = schedule;
            this.scratch = new long[(int) schedule.scratchBytes()];
        }

        long[] read(long address, long bytes) {
            int at = (int) Address.offset(address);
            long[] data = new long[(int) bytes];
            if (bytes > 0) {
                System.arraycopy(area(address), at, data, 0, data.length);
            }
            return data;
        }

        void write(long address, long[] data) {
            if (data.length > 0) {
                assertThat(Address.area(address)).as("the input is read-only").isNotEqualTo(Address.INPUT);
                System.arraycopy(data, 0, area(address), (int) Address.offset(address), data.length);
            }
        }

        private long[] area(long address) {
            long area = Address.area(address);
            return area == Address.INPUT ? input : area == Address.OUTPUT ? output : scratch;
        }

        /** Moves on to the next round if this one is over, and says whether the schedule is. */
        boolean hasFinished() {
            while (round < schedule.length() && first(null, Step.NONE) < 0) {
                steps = ++round < schedule.length() ? schedule.round(round) : new Step[0];
                done = new boolean[steps.length];
            }
            return round == schedule.length();
        }

        /** The first unfinished step, of any kind if {@code action} is null. */
        int first(Action action, int peer) {
            for (int i = 0; i < steps.length; i++) {
                if (!done[i] && (action == null || (steps[i].action() == action && steps[i].peer() == peer))) {
                    return i;
                }
            }
            return -1;
        }
    }

    Simulation(int[] nodes, IntFunction<Shape> shapes, LongBinaryOperator operator) {
        this.nodes = nodes;
        this.operator = operator;
        for (int rank = 0; rank < nodes.length; rank++) {
            ranks.add(new Rank(rank, Planner.plan(new Placement(nodes, rank), shapes.apply(rank))));
        }
    }

    void run(Random random) {
        List<Rank> running = new ArrayList<>(ranks);
        running.removeIf(Rank::hasFinished);
        while (!running.isEmpty()) {
            Collections.shuffle(running, random);
            assertThat(running.stream().anyMatch(rank -> takeOneStep(rank, random))).as("some rank can go on").isTrue();
            running.removeIf(Rank::hasFinished);
        }
    }

    /** The ranks that would finish if one never started, and no send had to wait for its receive. */
    List<Rank> finishersWithout(int absent) {
        int[][] inFlight = new int[nodes.length][nodes.length];
        List<Rank> present = ranks.stream().filter(rank -> rank.number != absent).toList();
        for (boolean moved = true; moved; ) {
            moved = false;
            for (Rank rank : present) {
                for (int i = 0; !rank.hasFinished() && i < rank.steps.length; i++) {
                    int peer = rank.steps[i].peer();
                    boolean sends = rank.steps[i].action() == Action.SEND;
                    if (!rank.done[i] && (sends || inFlight[peer][rank.number] > 0)) {
                        inFlight[sends ? rank.number : peer][sends ? peer : rank.number] += sends ? 1 : -1;
                        rank.done[i] = true;
                        moved = true;
                    }
                }
            }
        }
        return present.stream().filter(Rank::hasFinished).toList();
    }

    int mostRounds() {
        return ranks.stream().mapToInt(rank -> rank.schedule.length()).max().orElseThrow();
    }

    long mostBytesSent() {
        return ranks.stream().mapToLong(rank -> rank.bytesSent).max().orElseThrow();
    }

    private boolean takeOneStep(Rank rank, Random random) {
        int start = random.nextInt(rank.steps.length);
        for (int tried = 0; tried < rank.steps.length; tried++) {
            int index = (start + tried) % rank.steps.length;
            Step step = rank.steps[index];
            if (!rank.done[index] && (step.after() == Step.NONE || rank.done[step.after()]) && take(rank, step)) {
                rank.done[index] = true;
                return true;
            }
        }
        return false;
    }

    private boolean take(Rank rank, Step step) {
        if (step.action() == Action.SEND || (step.peer() != Step.NONE && !receive(rank, step))) {
            return false;
        }
        long[] result = rank.read(step.from(), step.bytes());
        if (step.action() == Action.REDUCE || step.action() == Action.RECEIVE_AND_REDUCE) {
            long[] own = rank.read(step.own(), step.bytes());
            Arrays.setAll(
                    result,
                    i ->
                            step.ownIsLeft()
                                    ? operator.applyAsLong(own[i], result[i])
                                    : operator.applyAsLong(result[i], own[i]));
        }
        rank.write(step.to(), result);
        return true;
    }

    private boolean receive(Rank rank, Step step) {
        Rank sender = ranks.get(step.peer());
        int index = sender.first(Action.SEND, rank.number);
        if (index < 0) {
            return false;
        }
        assertThat(sender.steps[index].bytes()).as("the size of a message").isEqualTo(step.bytes());
        rank.write(step.from(), sender.read(sender.steps[index].from(), step.bytes()));
        sender.done[index] = true;
        sender.bytesSent += step.bytes();
        bytesBetweenNodes += nodes[sender.number] == nodes[rank.number] ? 0 : step.bytes();
        return true;
    }
}
