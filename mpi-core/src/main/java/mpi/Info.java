package mpi;

import casement.error.ErrorClass;
import casement.job.Job;
import casement.pmi.Bootstrap;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Hints, as pairs of strings in the order in which their keys were first set. Calls that take an info copy it.
 *
 * <p>Every call is local, safe from any thread, and reports errors to {@code COMM_WORLD}'s handler: {@code ERR_INFO}
 * for {@code INFO_NULL}, a freed info or a change to {@code INFO_ENV}, and {@code ERR_INFO_KEY} for a key that is null,
 * empty or longer than {@code MPI.MAX_INFO_KEY}.
 */
public final class Info implements Freeable, Cloneable {
    static final Info NULL = new Info(null);
    static final Info ENV = new Info(new LinkedHashMap<>());

    private @Nullable Map<String, String> entries;

    /** The keys in order, kept between changes so that a loop over {@link #getKey} takes linear time. */
    private @Nullable List<String> keys;

    /** Makes an empty info. It may be called before {@code Init}. */
    public Info() {
        this(new LinkedHashMap<>());
    }

    private Info(@Nullable Map<String, String> entries) {
        this.entries = entries;
    }

    static Info of(Map<String, String> entries) {
        return new Info(new LinkedHashMap<>(entries));
    }

    /** Returns an unmodifiable copy of the entries, of which {@code INFO_NULL} has none. */
    static Map<String, String> entriesOf(@Nullable Info info) {
        if (info == null) {
            throw ErrorClass.INFO.error("the info is null: pass MPI.INFO_NULL for no hints");
        }
        return info == NULL ? Map.of() : info.snapshot();
    }

    /** Sets a key's value. A value that is null or longer than {@code MPI.MAX_INFO_VAL} is {@code ERR_INFO_VALUE}. */
    public void set(String key, String value) {
        try {
            synchronized (this) {
                changeable().put(checkedKey(key), checkedValue(key, value));
            }
        } catch (RuntimeException e) {
            throw ErrorScope.WORLD.raise("Info.set", e);
        }
    }

    /** Returns a key's value, or null if it has none. */
    public @Nullable String get(String key) {
        try {
            synchronized (this) {
                return live().get(checkedKey(key));
            }
        } catch (RuntimeException e) {
            throw ErrorScope.WORLD.raise("Info.get", e);
        }
    }

    /** Removes a key, or raises {@code ERR_INFO_NOKEY} if it is not set. */
    public void delete(String key) {
        try {
            synchronized (this) {
                if (changeable().remove(checkedKey(key)) == null) {
                    throw ErrorClass.INFO_NOKEY.error("the key \"%s\" is not set", key);
                }
            }
        } catch (RuntimeException e) {
            throw ErrorScope.WORLD.raise("Info.delete", e);
        }
    }

    /** Returns the number of keys. */
    public int size() {
        try {
            return keys().size();
        } catch (RuntimeException e) {
            throw ErrorScope.WORLD.raise("Info.size", e);
        }
    }

    /** Returns key number {@code i}. A negative number is {@code ERR_ARG}, and one too large {@code ERR_INFO_KEY}. */
    public String getKey(int i) {
        try {
            List<String> all = keys();
            if (i < 0 || i >= all.size()) {
                throw (i < 0 ? ErrorClass.ARG : ErrorClass.INFO_KEY)
                        .error("there is no key number %d among %d", i, all.size());
            }
            return all.get(i);
        } catch (RuntimeException e) {
            throw ErrorScope.WORLD.raise("Info.getKey", e);
        }
    }

    /** Returns an independent copy. */
    public Info dup() {
        return duplicate("Info.dup");
    }

    /** Does the same as {@link #dup}. */
    @Override
    public Info clone() {
        return duplicate("Info.clone");
    }

    /** Returns whether this is {@code INFO_NULL} or has been freed. */
    public synchronized boolean isNull() {
        return entries == null;
    }

    /** Turns this object into a null handle. */
    @Override
    public void free() {
        try {
            synchronized (this) {
                changeable();
                entries = null;
            }
        } catch (RuntimeException e) {
            throw ErrorScope.WORLD.raise("Info.free", e);
        }
    }

    /** Frees this info unless it is null or predefined. It may be called after {@code Finalize}. */
    @Override
    public synchronized void close() {
        if (this != ENV) {
            entries = null;
        }
    }

    @Override
    public synchronized String toString() {
        if (this == ENV) {
            return "MPI_INFO_ENV";
        }
        return entries == null ? "MPI_INFO_NULL" : entries.toString();
    }

    private Info duplicate(String call) {
        try {
            return of(snapshot());
        } catch (RuntimeException e) {
            throw ErrorScope.WORLD.raise(call, e);
        }
    }

    private synchronized Map<String, String> snapshot() {
        return Collections.unmodifiableMap(new LinkedHashMap<>(live()));
    }

    private synchronized List<String> keys() {
        Map<String, String> current = live();
        if (keys == null) {
            keys = new ArrayList<>(current.keySet());
        }
        return keys;
    }

    private Map<String, String> live() {
        Job job = Job.current();
        if (entries == null) {
            throw ErrorClass.INFO.error("the info is %s", this == NULL ? "INFO_NULL" : "freed");
        }
        if (this == ENV && entries.isEmpty()) {
            describe(job.bootstrap(), entries);
        }
        return entries;
    }

    private Map<String, String> changeable() {
        Map<String, String> current = live();
        if (this == ENV) {
            throw ErrorClass.INFO.error("INFO_ENV is predefined and read-only: use a dup() of it");
        }
        keys = null;
        return current;
    }

    private static void describe(Bootstrap bootstrap, Map<String, String> environment) {
        String[] command = System.getProperty("sun.java.command", "java").split(" ", 2);
        String size = Integer.toString(bootstrap.size());
        environment.put("command", command[0]);
        if (command.length > 1) {
            environment.put("argv", command[1]);
        }
        environment.put("maxprocs", size);
        environment.put("soft", size);
        environment.put("host", bootstrap.hostName());
        environment.put("arch", System.getProperty("os.arch"));
        environment.put("wdir", System.getProperty("user.dir"));
        // Programs written for Open MPI read these. A job counts as one application, however it was launched.
        environment.put("ompi_np", size);
        environment.put("ompi_num_apps", "1");
        environment.put("ompi_first_rank", "0");
    }

    private static String checkedKey(@Nullable String key) {
        if (key == null || key.isEmpty() || key.length() > MPI.MAX_INFO_KEY) {
            throw ErrorClass.INFO_KEY.error("a key must have 1 to %d characters: key=%s", MPI.MAX_INFO_KEY, key);
        }
        return key;
    }

    private static String checkedValue(String key, @Nullable String value) {
        if (value == null) {
            throw ErrorClass.INFO_VALUE.error("the value of \"%s\" is null", key);
        }
        if (value.length() > MPI.MAX_INFO_VAL) {
            throw ErrorClass.INFO_VALUE.error(
                    "the value of \"%s\" has %d characters, over the limit of %d",
                    key, value.length(), MPI.MAX_INFO_VAL);
        }
        return value;
    }
}
