package casement.collective.schedule;

import casement.collective.schedule.Tree.Subtree;

/**
 * The algorithms that reduce data among some {@link Members}. All of them keep the operands in the members' order, so
 * none needs a commutative operator. An input may be the same address as the output.
 */
final class Reducing {
    private final Schedule.Builder schedule;
    private final Members members;
    private final Movement movement;
    private final int size;
    private final int me;
    private final long bytes;
    private final long unit;

    /** Reduces vectors of {@code bytes} bytes, which may be cut only at multiples of {@code unit}. */
    Reducing(Schedule.Builder schedule, Members members, long bytes, long unit) {
        this.schedule = schedule;
        this.members = members;
        this.movement = new Movement(schedule, members);
        this.size = members.size();
        this.me = members.me();
        this.bytes = bytes;
        this.unit = unit;
    }

    /** Whether each member should reduce one block of the vector. Two members send no less that way. */
    private boolean worksInBlocks() {
        return size > 2 && bytes >= Movement.LARGE_BLOCK * size && bytes / unit >= size;
    }

    /** Only the root uses {@code output}. */
    void reduce(int root, long input, long output) {
        if (worksInBlocks()) {
            Blocks blocks = Blocks.split(bytes, unit, size);
            long own = me == root ? output + blocks.start(me) : schedule.scratch(blocks.length(me));
            reduceOwnBlock(input, blocks, own);
            movement.gather(root, own, output, blocks);
            return;
        }
        Tree tree = Tree.of(members, root);
        long partial = input;
        if (!tree.children().isEmpty()) {
            long result = tree.isRoot() ? output : schedule.scratch(bytes);
            for (Subtree child : tree.children().reversed()) {
                schedule.receiveAndReduce(members.rank(child.head()), partial, me < child.head(), result, bytes);
                partial = result;
            }
            schedule.endRound();
        }
        if (tree.isRoot()) {
            schedule.copy(partial, output, bytes);
        } else {
            schedule.send(members.rank(tree.parent()), partial, bytes);
        }
        schedule.endRound();
    }

    void allReduce(long input, long output) {
        if (worksInBlocks()) {
            Blocks blocks = Blocks.split(bytes, unit, size);
            long own = output + blocks.start(me);
            reduceOwnBlock(input, blocks, own);
            movement.allGather(own, output, blocks);
        } else {
            allReduceByDoubling(input, output);
        }
    }

    /**
     * Recursive doubling among a power of two of the members. The first few form pairs, in which the even one acts for
     * both. Both sides of an exchange compute the same expression, and so get the same bits.
     */
    private void allReduceByDoubling(long input, long output) {
        int active = Integer.highestOneBit(size);
        int pairs = size - active;
        boolean paired = me < 2 * pairs;
        if (paired && me % 2 == 1) {
            schedule.send(members.rank(me - 1), input, bytes);
            schedule.endRound();
            schedule.receive(members.rank(me - 1), output, bytes);
            schedule.endRound();
            return;
        }
        Partial partial = new Partial(input, output, Integer.numberOfTrailingZeros(active) + (paired ? 1 : 0));
        if (paired) {
            partial.reduceWith(me + 1);
        }
        int position = paired ? me / 2 : me - pairs;
        for (int bit = 1; bit < active; bit *= 2) {
            int other = position ^ bit;
            int partner = other < pairs ? 2 * other : other + pairs;
            partial.sendTo(partner);
            partial.reduceWith(partner);
        }
        if (paired) {
            schedule.send(members.rank(me + 1), output, bytes);
            schedule.endRound();
        }
    }

    /** Leaves each member its block of the result. {@code output} must lie outside the input. */
    void reduceScatter(long input, Blocks blocks, long output) {
        if (size <= 2 || bytes >= Movement.LARGE_BLOCK * size) {
            reduceOwnBlock(input, blocks, output);
            return;
        }
        long whole = me == 0 ? schedule.scratch(bytes) : output;
        reduce(0, input, whole);
        movement.scatter(0, whole, blocks, output);
    }

    /** Sends every other member its block, and widens the own one's reduction leftwards and then rightwards. */
    private void reduceOwnBlock(long input, Blocks blocks, long result) {
        movement.sendToOthers(input, blocks);
        long partial = input + blocks.start(me);
        for (int i = 1; i < size; i++) {
            int other = i <= me ? me - i : i;
            schedule.receiveAndReduce(members.rank(other), partial, me < other, result, blocks.length(me));
            partial = result;
        }
        schedule.copy(partial, result, blocks.length(me));
        schedule.endRound();
    }

    /** Leaves each member the reduction of those before it, and of itself if {@code inclusive}. */
    void scan(long input, long output, boolean inclusive) {
        if (worksInBlocks()) {
            scanInBlocks(input, output, inclusive);
        } else if (inclusive) {
            scanByDoubling(input, output, size);
        } else {
            long prefix = schedule.scratch(bytes);
            if (me < size - 1) {
                scanByDoubling(input, prefix, size - 1);
                schedule.send(members.rank(me + 1), prefix, bytes);
            }
            if (me > 0) {
                schedule.receive(members.rank(me - 1), output, bytes);
            }
            schedule.endRound();
        }
    }

    /** An inclusive scan among the first {@code count} members. */
    private void scanByDoubling(long input, long output, int count) {
        Partial partial = new Partial(input, output, Integer.SIZE - Integer.numberOfLeadingZeros(me));
        for (int distance = 1; distance < count; distance *= 2) {
            if (me + distance < count) {
                partial.sendTo(me + distance);
            }
            if (me >= distance) {
                partial.reduceWith(me - distance);
            }
        }
        schedule.endRound();
    }

    /** Each member collects one block from all, computes all of its prefixes, and hands them back. */
    private void scanInBlocks(long input, long output, boolean inclusive) {
        Blocks blocks = Blocks.split(bytes, unit, size);
        long length = blocks.length(me);
        Blocks rows = Blocks.even(size, length);
        long column = schedule.scratch(size * length);
        movement.allToAllDirectly(input, blocks, column, rows);
        int shift = inclusive ? 0 : 1;
        for (int row = 1; row < size - shift; row++) {
            schedule.reduce(column + rows.start(row - 1), column + rows.start(row), length);
        }
        schedule.endRound();
        if (!inclusive) {
            for (int row = 0; row < size; row++) {
                rows.set(row, Math.max(0, row - 1) * length, row == 0 ? 0 : length);
            }
        }
        movement.allToAllDirectly(column, rows, output, me < shift ? Blocks.even(size, 0) : blocks);
    }

    /**
     * A vector that is sent and reduced in the same rounds. A peer may read it at any time in a round, so each result
     * goes elsewhere: to the output and to scratch memory in turn, such that the last one lands in the output.
     */
    private final class Partial {
        private final long output;
        private final long spare;
        private long address;
        private int reductionsLeft;

        Partial(long input, long output, int reductions) {
            this.output = output;
            boolean inTheWay = input == output && reductions % 2 == 1;
            spare = inTheWay || reductions > 1 ? schedule.scratch(bytes) : output;
            reductionsLeft = reductions;
            address = inTheWay || reductions == 0 ? spare : input;
            schedule.copy(input, address, bytes);
            schedule.endRound();
        }

        void sendTo(int member) {
            schedule.send(members.rank(member), address, bytes);
        }

        void reduceWith(int member) {
            long result = reductionsLeft % 2 == 1 ? output : spare;
            schedule.receiveAndReduce(members.rank(member), address, me < member, result, bytes);
            schedule.endRound();
            address = result;
            reductionsLeft--;
        }
    }
}
