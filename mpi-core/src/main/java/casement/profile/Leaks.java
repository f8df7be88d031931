package casement.profile;

import static java.util.Objects.requireNonNull;

import casement.feed.Entry;
import casement.memory.Buffers;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import mpi.Request;
import mpi.Win;
import mpi.tools.Call;
import org.jspecify.annotations.Nullable;

/**
 * Counts, for each line of the program, the objects that it has made and not released. An object that is collected
 * stays counted, so a program that drops a million requests costs no memory here.
 */
final class Leaks {
    private record Origin(String what, String line) {}

    /** Where a piece of memory starts. Only memory on the Java heap has an array. */
    private record Address(@Nullable Object array, long offset) {
        static Address of(@Nullable Object memory) {
            MemorySegment segment = Buffers.segment(requireNonNull(memory));
            return new Address(segment.heapBase().orElse(null), segment.address());
        }
    }

    /** Several pieces of no length may start at one address. */
    private final class Pieces {
        private final Map<Address, Deque<Origin>> origins = new HashMap<>();

        void add(@Nullable Object memory, Origin origin) {
            origins.computeIfAbsent(Address.of(memory), _ -> new ArrayDeque<>(1)).push(origin);
        }

        void remove(@Nullable Object memory) {
            origins.computeIfPresent(
                    Address.of(memory),
                    (_, here) -> {
                        release(here.pop());
                        return here.isEmpty() ? null : here;
                    });
        }

        void clear() {
            origins.values().forEach(here -> here.forEach(Leaks.this::release));
        }
    }

    private record OpenWindow(Origin origin, Pieces regions) {}

    private final Map<Origin, Long> held = new HashMap<>();
    private final Map<Win, OpenWindow> windows = new WeakHashMap<>();
    private final Map<Request, Origin> requests = new WeakHashMap<>();
    private final Pieces allocated = new Pieces();

    /** Returns the caller's file and line, or its method if its class was compiled without them. */
    static String lineOf(Call call) {
        StackTraceElement caller = call.caller();
        return caller.getFileName() == null || caller.getLineNumber() < 0
                ? caller.getClassName() + "." + caller.getMethodName()
                : caller.getFileName() + ":" + caller.getLineNumber();
    }

    /** A call that fails may still have released something, so the objects themselves are asked. */
    void update(Call call, Role role) {
        if (call.receiver() instanceof Request request) {
            check(request);
        } else if (role == Role.AWAIT && call.arguments().getFirst() instanceof Request[] several) {
            for (Request request : several) {
                check(request);
            }
        } else if (role == Role.FREE_WINDOW && call.receiver() instanceof Win win && win.isNull()) {
            OpenWindow freed = windows.remove(win);
            if (freed != null) {
                release(freed.origin());
                freed.regions().clear();
            }
        } else if (call.failure() == null) {
            succeeded(call, role);
        }
    }

    List<Entry.Leak> remaining() {
        return held.entrySet().stream()
                .map(entry -> new Entry.Leak(entry.getKey().what(), entry.getKey().line(), entry.getValue()))
                .toList();
    }

    private void succeeded(Call call, Role role) {
        Object result = call.result();
        OpenWindow window = call.receiver() instanceof Win win ? windows.get(win) : null;
        if (result instanceof Request request && !request.isNull()) {
            requests.computeIfAbsent(request, _ -> hold("request", call));
        } else if (role == Role.MAKE_WINDOW && result instanceof Win win) {
            windows.put(win, new OpenWindow(hold("window", call), new Pieces()));
        } else if (role == Role.ATTACH && window != null) {
            window.regions().add(call.arguments().getFirst(), hold("region", call));
        } else if (role == Role.DETACH && window != null) {
            window.regions().remove(call.arguments().getFirst());
        } else if (role == Role.ALLOCATE_MEMORY) {
            allocated.add(result, hold("memory", call));
        } else if (role == Role.FREE_MEMORY) {
            allocated.remove(call.arguments().getFirst());
        }
    }

    private void check(@Nullable Request request) {
        Origin origin = request != null && request.isNull() ? requests.remove(request) : null;
        if (origin != null) {
            release(origin);
        }
    }

    private Origin hold(String kind, Call call) {
        Origin origin = new Origin(kind + " from " + call.name(), lineOf(call));
        held.merge(origin, 1L, Long::sum);
        return origin;
    }

    private void release(Origin origin) {
        held.computeIfPresent(origin, (_, count) -> count == 1 ? null : count - 1);
    }
}
