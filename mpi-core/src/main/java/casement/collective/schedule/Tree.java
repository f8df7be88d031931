package casement.collective.schedule;

import java.util.ArrayList;
import java.util.List;

/**
 * One member's place in a tree of logarithmic depth, made by halving the range of members again and again. Every
 * subtree is a range of consecutive members, whatever the root. So its blocks are adjacent, and reducing along the tree
 * keeps the order of operands.
 *
 * @param parent the member above, or -1 at the root
 * @param own the subtree that this member heads
 * @param children the subtrees below, largest first
 */
record Tree(int parent, Subtree own, List<Subtree> children) {
    /** The members from {@code first} up to, but not including, {@code end}. */
    record Subtree(int head, int first, int end) {}

    static Tree of(Members members, int root) {
        int me = members.me();
        int parent = -1;
        Subtree range = new Subtree(root, 0, members.size());
        Subtree own = range;
        List<Subtree> children = new ArrayList<>();
        while (range.end - range.first > 1) {
            int middle = (range.first + range.end) >>> 1;
            boolean headIsLow = range.head < middle;
            Subtree low = new Subtree(headIsLow ? range.head : range.first, range.first, middle);
            Subtree high = new Subtree(headIsLow ? middle : range.head, middle, range.end);
            Subtree handedOn = headIsLow ? high : low;
            if (range.head == me) {
                children.add(handedOn);
            } else if (handedOn.head == me) {
                parent = range.head;
                own = handedOn;
            }
            range = me < middle ? low : high;
        }
        return new Tree(parent, own, children);
    }

    boolean isRoot() {
        return parent < 0;
    }
}
