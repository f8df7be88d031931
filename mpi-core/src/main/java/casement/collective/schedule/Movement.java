package casement.collective.schedule;

import casement.collective.schedule.Tree.Subtree;

/** The algorithms that move data unchanged among some {@link Members}. Roots are indexes of members. */
final class Movement {
    /** From this size on, a message's data costs more than its latency, so blocks travel one by one and only once. */
    static final long LARGE_BLOCK = 4096;

    /** Up to this many members, sending to each costs less than relaying. */
    private static final int FEW_MEMBERS = 8;

    /** Bruck's all-to-all sends a block about log2(n)/2 times, which pays only for blocks this small. */
    private static final long RELAYED_BLOCK = 256;

    private final Schedule.Builder schedule;
    private final Members members;
    private final int size;
    private final int me;

    Movement(Schedule.Builder schedule, Members members) {
        this.schedule = schedule;
        this.members = members;
        this.size = members.size();
        this.me = members.me();
    }

    /** Dissemination: each round multiplies by {@code radix} the number of members that each has heard of. */
    void barrier(int radix) {
        for (long heard = 1; heard < size; heard *= radix) {
            long end = Math.min(size, heard * radix);
            for (long distance = heard; distance < end; distance += heard) {
                schedule.send(members.rank(members.ahead((int) distance)), Address.INPUT, 0);
            }
            for (long distance = heard; distance < end; distance += heard) {
                schedule.receive(members.rank(members.ahead((int) -distance)), Address.OUTPUT, 0);
            }
            schedule.endRound();
        }
    }

    void broadcast(int root, long data, long bytes) {
        if (size > 2 && bytes >= 4 * LARGE_BLOCK * size) {
            broadcastInBlocks(root, data, bytes);
            return;
        }
        Tree tree = Tree.of(members, root);
        if (!tree.isRoot()) {
            schedule.receive(members.rank(tree.parent()), data, bytes);
            schedule.endRound();
        }
        for (Subtree child : tree.children()) {
            schedule.send(members.rank(child.head()), data, bytes);
        }
        schedule.endRound();
    }

    /** The root sends each byte once, and the others share what they got. */
    private void broadcastInBlocks(int root, long data, long bytes) {
        Blocks blocks = Blocks.split(bytes, 1, size - 1);
        Members others = members.without(root);
        if (me == root) {
            for (int i = 0; i < others.size(); i++) {
                schedule.send(others.rank(i), data + blocks.start(i), blocks.length(i));
            }
            schedule.endRound();
            return;
        }
        long own = data + blocks.start(others.me());
        schedule.receive(members.rank(root), own, blocks.length(others.me()));
        schedule.endRound();
        new Movement(schedule, others).allGather(own, data, blocks);
    }

    /** Gathers adjacent blocks whose sizes every member knows. Only the root uses {@code whole}. */
    void gather(int root, long own, long whole, Blocks blocks) {
        if (travelDirectly(blocks)) {
            gatherDirectly(root, own, blocks.length(me), whole, blocks);
            return;
        }
        Tree tree = Tree.of(members, root);
        long base = subtreeBase(tree, own, whole, blocks);
        schedule.copy(own, base + blocks.start(me), blocks.length(me));
        for (Subtree child : tree.children()) {
            receiveBlocks(child.head(), base, blocks, child.first(), child.end());
        }
        schedule.endRound();
        if (!tree.isRoot()) {
            sendBlocks(tree.parent(), base, blocks, tree.own().first(), tree.own().end());
            schedule.endRound();
        }
    }

    /** The reverse of {@link #gather}. */
    void scatter(int root, long whole, Blocks blocks, long own) {
        if (travelDirectly(blocks)) {
            scatterDirectly(root, whole, blocks, own, blocks.length(me));
            return;
        }
        Tree tree = Tree.of(members, root);
        long base = subtreeBase(tree, own, whole, blocks);
        if (!tree.isRoot()) {
            receiveBlocks(tree.parent(), base, blocks, tree.own().first(), tree.own().end());
            schedule.endRound();
        }
        for (Subtree child : tree.children()) {
            sendBlocks(child.head(), base, blocks, child.first(), child.end());
        }
        schedule.copy(base + blocks.start(me), own, blocks.length(me));
        schedule.endRound();
    }

    private boolean travelDirectly(Blocks blocks) {
        return size <= FEW_MEMBERS || blocks.total() >= LARGE_BLOCK * size;
    }

    /** The address to which the starts of a subtree's blocks are added. A leaf needs no room besides its own block. */
    private long subtreeBase(Tree tree, long own, long whole, Blocks blocks) {
        if (tree.isRoot()) {
            return whole;
        }
        Subtree subtree = tree.own();
        long room = tree.children().isEmpty() ? own : schedule.scratch(blocks.span(subtree.first(), subtree.end()));
        return room - blocks.start(subtree.first());
    }

    /** Gathers blocks that only the root knows. */
    void gatherDirectly(int root, long own, long ownBytes, long whole, Blocks blocks) {
        if (me == root) {
            receiveFromOthers(whole, blocks);
            schedule.copy(own, whole + blocks.start(me), ownBytes);
        } else {
            schedule.send(members.rank(root), own, ownBytes);
        }
        schedule.endRound();
    }

    /** Scatters blocks that only the root knows. */
    void scatterDirectly(int root, long whole, Blocks blocks, long own, long ownBytes) {
        if (me == root) {
            sendToOthers(whole, blocks);
            schedule.copy(whole + blocks.start(me), own, ownBytes);
        } else {
            schedule.receive(members.rank(root), own, ownBytes);
        }
        schedule.endRound();
    }

    /** Gives every member all of the adjacent {@code blocks}. Each receives each byte once. */
    void allGather(long own, long whole, Blocks blocks) {
        if (size <= 3 || blocks.total() >= LARGE_BLOCK * size) {
            for (int distance = 1; distance < size; distance++) {
                schedule.send(members.rank(members.ahead(distance)), own, blocks.length(me));
            }
            schedule.copy(own, whole + blocks.start(me), blocks.length(me));
            receiveFromOthers(whole, blocks);
            schedule.endRound();
            return;
        }
        schedule.copy(own, whole + blocks.start(me), blocks.length(me));
        schedule.endRound();
        // Each member holds the blocks from its own onwards, going round, and doubles their number in each round.
        for (int held = 1; held < size; held *= 2) {
            int count = Math.min(held, size - held);
            int source = members.ahead(held);
            sendBlocks(members.ahead(-held), whole, blocks, me, me + count);
            receiveBlocks(source, whole, blocks, source, source + count);
            schedule.endRound();
        }
    }

    void allToAll(long input, long output, long blockBytes) {
        if (size <= FEW_MEMBERS || blockBytes > RELAYED_BLOCK) {
            Blocks blocks = Blocks.even(size, blockBytes);
            allToAllDirectly(input, blocks, output, blocks);
            return;
        }
        // Bruck's algorithm: block i has i places to go, and makes one hop for each bit of i.
        long[] places = new long[size];
        for (int i = 0; i < size; i++) {
            places[i] = input + members.ahead(i) * blockBytes;
        }
        long outgoing = schedule.scratch(size / 2 * blockBytes);
        for (int hop = 1; hop < size; hop *= 2) {
            long incoming = schedule.scratch(size / 2 * blockBytes);
            long bytes = 0;
            for (int i = hop; i < size; i = (i + 1) | hop) {
                schedule.copy(places[i], outgoing + bytes, blockBytes);
                places[i] = incoming + bytes;
                bytes += blockBytes;
            }
            schedule.endRound();
            schedule.send(members.rank(members.ahead(hop)), outgoing, bytes);
            schedule.receive(members.rank(members.ahead(-hop)), incoming, bytes);
            schedule.endRound();
        }
        for (int i = 0; i < size; i++) {
            schedule.copy(places[i], output + members.ahead(-i) * blockBytes, blockBytes);
        }
        schedule.endRound();
    }

    /** Empty blocks travel too, so that two ranks that disagree about a size find out. */
    void allToAllDirectly(long input, Blocks sent, long output, Blocks received) {
        sendToOthers(input, sent);
        schedule.copy(input + sent.start(me), output + received.start(me), sent.length(me));
        receiveFromOthers(output, received);
        schedule.endRound();
    }

    /** Each member starts with its successor, so that they do not all address the same one at once. */
    void sendToOthers(long base, Blocks blocks) {
        for (int distance = 1; distance < size; distance++) {
            int other = members.ahead(distance);
            schedule.send(members.rank(other), base + blocks.start(other), blocks.length(other));
        }
    }

    private void receiveFromOthers(long base, Blocks blocks) {
        for (int distance = 1; distance < size; distance++) {
            int other = members.ahead(-distance);
            schedule.receive(members.rank(other), base + blocks.start(other), blocks.length(other));
        }
    }

    /** Sends a range of blocks, in two messages if it goes round. */
    private void sendBlocks(int member, long base, Blocks blocks, int first, int end) {
        schedule.send(members.rank(member), base + blocks.start(first), blocks.span(first, Math.min(end, size)));
        if (end > size) {
            sendBlocks(member, base, blocks, 0, end - size);
        }
    }

    private void receiveBlocks(int member, long base, Blocks blocks, int first, int end) {
        schedule.receive(members.rank(member), base + blocks.start(first), blocks.span(first, Math.min(end, size)));
        if (end > size) {
            receiveBlocks(member, base, blocks, 0, end - size);
        }
    }
}
