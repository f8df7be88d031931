package casement.tcp;

import org.jspecify.annotations.Nullable;

/**
 * The few links that were used last, which a spinning thread reads without asking the selector first. That halves the
 * system calls between a packet's arrival and its handler.
 *
 * <p>A link that stays busy is also taken out of the selector, because the kernel charges every packet for being
 * watched. That takes two system calls to do and undo, so a link earns it first.
 */
final class HotLinks {
    /** Each one costs a system call on every poll. */
    private static final int SLOTS = 2;

    private static final int USES_TO_LEAVE_SELECTOR = 32;
    private static final int IDLE_POLLS_TO_COOL = 4096;

    private static final class Slot {
        @Nullable TcpLink link;

        int uses;
        long lastUsed;

        void use(long now) {
            lastUsed = now;
            if (uses < USES_TO_LEAVE_SELECTOR && ++uses == USES_TO_LEAVE_SELECTOR && link != null) {
                link.watchInput(false);
            }
        }
    }

    private final Slot[] slots = new Slot[SLOTS];
    private long polls;
    private int size;

    HotLinks() {
        for (int i = 0; i < SLOTS; i++) {
            slots[i] = new Slot();
        }
    }

    int size() {
        return size;
    }

    /** Notes that a link has sent or received, so that input on it is likely soon. */
    @SuppressWarnings("ReferenceEquality")
    void used(TcpLink link) {
        Slot stalest = slots[0];
        for (Slot slot : slots) {
            if (slot.link == link) {
                slot.use(polls);
                return;
            }
            if (stalest.link != null && (slot.link == null || slot.lastUsed < stalest.lastUsed)) {
                stalest = slot;
            }
        }
        cool(stalest);
        stalest.link = link;
        stalest.use(polls);
        size++;
    }

    /** Polls each link, and returns how many moved bytes. */
    int poll() {
        polls++;
        int work = 0;
        for (Slot slot : slots) {
            if (slot.link == null) {
                continue;
            }
            if (slot.link.poll()) {
                slot.use(polls);
                work++;
            } else if (polls - slot.lastUsed > IDLE_POLLS_TO_COOL) {
                cool(slot);
            }
        }
        return work;
    }

    /** Hands every link back to the selector. */
    void coolAll() {
        for (Slot slot : slots) {
            cool(slot);
        }
    }

    private void cool(Slot slot) {
        if (slot.link != null) {
            slot.link.watchInput(true);
            slot.link = null;
            slot.uses = 0;
            size--;
        }
    }
}
