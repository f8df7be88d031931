package casement.collective;

import casement.collective.schedule.Neighbours;
import casement.collective.schedule.Pattern;
import casement.collective.schedule.Shape;
import casement.error.ErrorClass;
import casement.memory.Buffers;
import casement.op.Reduction;
import casement.type.Element;
import casement.type.Layout;
import org.jspecify.annotations.Nullable;

/**
 * A thread's right to make the next collective call on a communicator. Each method checks the arguments of one kind of
 * call and describes it, without communicating, so a call that is refused here has not happened.
 */
public final class Turn implements AutoCloseable {
    private static final String SEND = "send";
    private static final String RECEIVE = "receive";

    private final Collectives owner;
    private final int rank;
    private final int size;
    private final Parts sentParts = new Parts();
    private final Parts receivedParts = new Parts();
    private String name = "";

    Turn(Collectives owner, int rank, int size) {
        this.owner = owner;
        this.rank = rank;
        this.size = size;
    }

    @SuppressWarnings({"ReferenceEquality", "StringEquality"}) // Spares the collector's write barrier.
    Turn named(String newName) {
        if (name != newName) {
            name = newName;
        }
        return this;
    }

    String name() {
        return name;
    }

    @Override
    public void close() {
        owner.endTurn();
    }

    /** For the caller to describe the parts of its send buffer in. */
    public Parts sent() {
        return sentParts;
    }

    /** For the caller to describe the parts of its receive buffer in. */
    public Parts received() {
        return receivedParts;
    }

    /** Whether this rank is {@code root}. Raises {@code ERR_ROOT} if no rank is. */
    public boolean isRoot(int root) {
        if (root < 0 || root >= size) {
            throw ErrorClass.ROOT.error("root %d is not among the ranks 0 to %d", root, size - 1);
        }
        return root == rank;
    }

    /** A barrier. */
    public Call barrier() {
        return begin(Pattern.BARRIER, Shape.NO_ROOT).planned(name, null);
    }

    /** A broadcast. */
    public Call broadcast(@Nullable Object buffer, int count, Layout layout, int root) {
        Call call = begin(Pattern.BROADCAST, root);
        call.shape.bytes = isRoot(root) ? send(call, buffer, count, layout) : receive(call, buffer, count, layout);
        return call.planned(name, null);
    }

    /** A gather or a scatter, as a rank other than the root makes it. */
    public Call asLeaf(Pattern pattern, @Nullable Object buffer, int count, Layout layout, int root) {
        if (isRoot(root)) {
            throw ErrorClass.ARG.error("the root, rank %d, must use a form with counts and displacements", root);
        }
        Call call = begin(pattern, root);
        boolean gathers = pattern == Pattern.GATHER || pattern == Pattern.GATHER_VARYING;
        call.shape.bytes = gathers ? send(call, buffer, count, layout) : receive(call, buffer, count, layout);
        return call.planned(name, null);
    }

    /**
     * A gather at its root, or an all-gather if {@code root} is {@link Shape#NO_ROOT}.
     *
     * @param ownLayout null if this rank's block is in place
     */
    public Call gather(
            @Nullable Object own,
            int ownCount,
            @Nullable Layout ownLayout,
            @Nullable Object all,
            int count,
            Layout layout,
            int root) {
        Call call = begin(root == Shape.NO_ROOT ? Pattern.ALL_GATHER : Pattern.GATHER, root);
        call.shape.bytes = layout.bytes(count);
        receive(call, all, (long) count * size, layout);
        return contributing(call, own, ownCount, ownLayout);
    }

    /** The same with blocks of differing sizes. */
    public Call gather(
            @Nullable Object own,
            int ownCount,
            @Nullable Layout ownLayout,
            @Nullable Object all,
            Parts parts,
            int root) {
        Call call = begin(root == Shape.NO_ROOT ? Pattern.ALL_GATHER_VARYING : Pattern.GATHER_VARYING, root);
        call.output.bind(all, parts, size, call.shape.received, RECEIVE, true);
        if (root == Shape.NO_ROOT && !call.shape.received.areAdjacent()) {
            call.output.stage(call.shape.received);
        }
        call.shape.bytes = call.shape.received.length(rank);
        return contributing(call, own, ownCount, ownLayout);
    }

    private Call contributing(Call call, @Nullable Object own, int count, @Nullable Layout layout) {
        call.shape.inPlace = layout == null;
        if (layout != null) {
            requireOwnBlock(send(call, own, count, layout), call.shape.bytes);
        }
        return call.planned(name, null);
    }

    /**
     * A scatter at its root.
     *
     * @param ownLayout null if the root's block stays in place
     */
    public Call scatter(
            @Nullable Object all,
            int count,
            Layout layout,
            @Nullable Object own,
            int ownCount,
            @Nullable Layout ownLayout,
            int root) {
        Call call = begin(Pattern.SCATTER, root);
        call.shape.bytes = layout.bytes(count);
        send(call, all, (long) count * size, layout);
        return keeping(call, own, ownCount, ownLayout);
    }

    /** The same with blocks of differing sizes. */
    public Call scatter(
            @Nullable Object all,
            Parts parts,
            @Nullable Object own,
            int ownCount,
            @Nullable Layout ownLayout,
            int root) {
        Call call = begin(Pattern.SCATTER_VARYING, root);
        call.input.bind(all, parts, size, call.shape.sent, SEND, false);
        call.shape.bytes = call.shape.sent.length(rank);
        return keeping(call, own, ownCount, ownLayout);
    }

    private Call keeping(Call call, @Nullable Object own, int count, @Nullable Layout layout) {
        call.shape.inPlace = layout == null;
        if (layout != null) {
            requireOwnBlock(call.shape.bytes, receive(call, own, count, layout));
        }
        return call.planned(name, null);
    }

    /** An all-to-all. */
    public Call allToAll(
            @Nullable Object from, int sendCount, Layout sendLayout, @Nullable Object to, int count, Layout layout) {
        Call call = begin(Pattern.ALL_TO_ALL, Shape.NO_ROOT);
        call.shape.bytes = layout.bytes(count);
        requireOwnBlock(sendLayout.bytes(sendCount), call.shape.bytes);
        send(call, from, (long) sendCount * size, sendLayout);
        receive(call, to, (long) count * size, layout);
        return call.planned(name, null);
    }

    /** The same with blocks of differing sizes or types. */
    public Call allToAll(@Nullable Object from, Parts sent, @Nullable Object to, Parts received) {
        Call call = begin(Pattern.ALL_TO_ALL_VARYING, Shape.NO_ROOT);
        call.input.bind(from, sent, size, call.shape.sent, SEND, false);
        call.output.bind(to, received, size, call.shape.received, RECEIVE, true);
        requireOwnBlock(call.shape.sent.length(rank), call.shape.received.length(rank));
        return call.planned(name, null);
    }

    /** The same block for every neighbour. */
    public Call neighbourAllGather(
            Neighbours neighbours,
            @Nullable Object from,
            int count,
            Layout layout,
            @Nullable Object to,
            Parts received) {
        Call call = begin(Pattern.NEIGHBOUR_ALL_GATHER, Shape.NO_ROOT);
        call.shape.bytes = send(call, from, neighbours.outDegree() == 0 ? 0 : count, layout);
        return hearing(call, neighbours, to, received);
    }

    /** A block of its own for each neighbour. */
    public Call neighbourAllToAll(
            Neighbours neighbours, @Nullable Object from, Parts sent, @Nullable Object to, Parts received) {
        Call call = begin(Pattern.NEIGHBOUR_ALL_TO_ALL, Shape.NO_ROOT);
        call.input.bind(from, sent, neighbours.outDegree(), call.shape.sent, SEND, false);
        return hearing(call, neighbours, to, received);
    }

    private Call hearing(Call call, Neighbours neighbours, @Nullable Object to, Parts received) {
        call.shape.neighbours = neighbours;
        call.shape.inPlace = true; // The blocks of absent neighbours keep their contents.
        call.output.bind(to, received, neighbours.inDegree(), call.shape.received, RECEIVE, true);
        return call.planned(name, null);
    }

    /** A reduction to one rank. With no {@code from}, each rank's operand is in {@code to}. */
    public Call reduce(@Nullable Object from, @Nullable Object to, int count, Reduction reduction, int root) {
        Call call = begin(Pattern.REDUCE, root);
        return isRoot(root) ? reducing(call, from, to, count, reduction) : onlyGiving(call, from, to, count, reduction);
    }

    /** An all-reduce, or a scan of either kind. With no {@code from}, the operand is in {@code to}. */
    public Call reduce(Pattern pattern, @Nullable Object from, @Nullable Object to, int count, Reduction reduction) {
        Call call = begin(pattern, Shape.NO_ROOT);
        return pattern == Pattern.EXCLUSIVE_SCAN && rank == 0
                ? onlyGiving(call, from, to, count, reduction)
                : reducing(call, from, to, count, reduction);
    }

    @SuppressWarnings("ReferenceEquality")
    private Call reducing(Call call, @Nullable Object from, @Nullable Object to, int count, Reduction reduction) {
        call.shape.bytes = receive(call, to, count, reduction.layout());
        requireOrder(call, to, reduction, RECEIVE);
        call.shape.inPlace = from == null || from == to;
        if (!call.shape.inPlace) {
            send(call, from, count, reduction.layout());
            requireOrder(call, from, reduction, SEND);
        }
        return planned(call, reduction);
    }

    private Call onlyGiving(Call call, @Nullable Object from, @Nullable Object to, long count, Reduction reduction) {
        Object operand = from != null ? from : to;
        call.shape.bytes = send(call, operand, count, reduction.layout());
        requireOrder(call, operand, reduction, SEND);
        return planned(call, reduction);
    }

    /** A reduction whose result is scattered. With no {@code from}, the whole operand is in {@code to}. */
    public Call reduceScatter(@Nullable Object from, @Nullable Object to, Parts shares, Reduction reduction) {
        Call call = begin(Pattern.REDUCE_SCATTER, Shape.NO_ROOT);
        shares.requireCounts(size, RECEIVE);
        call.shape.sent.resize(size);
        long total = 0;
        for (int i = 0; i < size; i++) {
            call.shape.sent.set(i, 0, reduction.layout().bytes(shares.count(i)));
            total += shares.count(i);
        }
        call.shape.sent.closeGaps();
        call.shape.bytes = receive(call, to, shares.count(rank), reduction.layout());
        requireOrder(call, to, reduction, RECEIVE);
        return onlyGiving(call, from, to, total, reduction);
    }

    /** Describes in {@code call} an all-gather among the ranks of each node, as a prelude to the current call. */
    Call allGatherOnNode(Call call, long[] own, long[] all) {
        Layout layout = Layout.of(Element.LONG);
        call.shape.reset(Pattern.NODE_ALL_GATHER, Shape.NO_ROOT);
        call.shape.bytes = send(call, own, own.length, layout);
        receive(call, all, all.length, layout);
        return call.planned(name, null);
    }

    private Call begin(Pattern pattern, int root) {
        Call call = owner.call();
        call.shape.reset(pattern, root);
        return call;
    }

    private Call planned(Call call, Reduction reduction) {
        call.shape.unit = Reducer.unit(reduction);
        call.shape.commutes = reduction.commutes();
        return call.planned(name, reduction);
    }

    private static long send(Call call, @Nullable Object buffer, long count, Layout layout) {
        return call.input.bind(buffer, count, layout, SEND, false);
    }

    private static long receive(Call call, @Nullable Object buffer, long count, Layout layout) {
        return call.output.bind(buffer, count, layout, RECEIVE, true);
    }

    private static void requireOrder(Call call, @Nullable Object buffer, Reduction reduction, String role) {
        if (!Buffers.isNativeOrder(buffer) && call.shape.bytes > 0 && reduction.needsNativeOrder()) {
            Buffers.requireNativeOrder(buffer, role);
        }
    }

    private static void requireOwnBlock(long sent, long received) {
        if (sent != received) {
            throw ErrorClass.TRUNCATE.error("this rank sends itself %d bytes, but expects %d", sent, received);
        }
    }
}
