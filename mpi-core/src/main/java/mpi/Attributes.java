package mpi;

import casement.error.ErrorClass;
import casement.error.MpiError;
import casement.job.Job;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * The user's attributes on one communicator, window or datatype, and the keys that name them. Safe for any thread. The
 * owner answers for predefined keys before it asks here.
 */
final class Attributes {
    /** The kind of object that a key was made for. */
    enum Owner {
        COMM,
        WIN,
        DATATYPE
    }

    /** Lower keys are kept for predefined attributes. */
    private static final int FIRST_USER_KEY = 64;

    // Keys are never reused, so that a stale one cannot reach another library's attribute.
    private static final AtomicInteger NEXT_KEY = new AtomicInteger(FIRST_USER_KEY);
    private static final Map<Integer, Owner> LIVE_KEYS = new ConcurrentHashMap<>();

    private final Owner owner;
    private final Map<Integer, @Nullable Object> values = new HashMap<>();

    Attributes(Owner owner) {
        this.owner = owner;
    }

    static int createKeyval(Owner owner) {
        Job.current();
        int key = NEXT_KEY.getAndUpdate(next -> next == Integer.MAX_VALUE ? next : next + 1);
        if (key == Integer.MAX_VALUE) {
            throw ErrorClass.KEYVAL.error("all %d attribute keys have been used", key - FIRST_USER_KEY);
        }
        LIVE_KEYS.put(key, owner);
        return key;
    }

    static void freeKeyval(Owner owner, int key) {
        Job.current();
        if (!LIVE_KEYS.remove(key, owner)) {
            throw invalid(owner, key);
        }
    }

    synchronized void set(int key, @Nullable Object value) {
        requireLive(key);
        values.put(key, value);
    }

    synchronized @Nullable Object get(int key) {
        requireSetOrLive(key);
        return values.get(key);
    }

    synchronized void delete(int key) {
        requireSetOrLive(key);
        values.remove(key);
    }

    /** Returns the attributes for a duplicate of the owner: the same objects, in a table of its own. */
    synchronized Attributes copy() {
        Attributes copy = new Attributes(owner);
        copy.values.putAll(values);
        return copy;
    }

    synchronized void clear() {
        values.clear();
    }

    /** As in MPI, an attribute outlives the freeing of its key. */
    private void requireSetOrLive(int key) {
        if (!values.containsKey(key)) {
            requireLive(key);
        }
    }

    private void requireLive(int key) {
        if (LIVE_KEYS.get(key) != owner) {
            throw invalid(owner, key);
        }
    }

    private static MpiError invalid(Owner owner, int key) {
        Owner actual = LIVE_KEYS.get(key);
        if (actual != null) {
            return ErrorClass.KEYVAL.error("keyval %d is for %s attributes, not %s ones", key, actual, owner);
        }
        return key >= FIRST_USER_KEY && key < NEXT_KEY.get()
                ? ErrorClass.KEYVAL.error("keyval %d has been freed", key)
                : ErrorClass.KEYVAL.error("keyval %d did not come from createKeyval()", key);
    }
}
