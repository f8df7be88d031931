package casement.profile;

import static java.util.Objects.requireNonNull;

import casement.feed.Entry;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import mpi.Comm;
import mpi.Group;
import mpi.MPI;
import mpi.MPIException;
import mpi.Message;
import mpi.Prequest;
import mpi.Status;
import mpi.Win;
import mpi.tools.Call;
import org.jspecify.annotations.Nullable;

/** Remembers what the program's objects stand for, and so tells what a call is about and what it has moved. */
final class Handles {
    /** Data that goes to, or comes from, a world rank or {@link Entry#NO_PEER}. */
    record Transfer(int peer, long bytes) {}

    private final Map<Win, Window> windows = new WeakHashMap<>();
    private final Map<Win.Epoch, Subject> locks = new WeakHashMap<>();
    private final Map<Prequest, Transfer> preparedSends = new WeakHashMap<>();
    private final Map<Message, Integer> matchedSources = new WeakHashMap<>();
    private final Map<Comm, Group> groups = new WeakHashMap<>();

    /** Works before the call, whose arguments may be illegal. */
    Subject subjectOf(Call call) {
        Object receiver = call.receiver();
        if (receiver instanceof Win.Epoch lock) {
            return locks.getOrDefault(lock, Subject.NONE);
        }
        Window window = receiver instanceof Win win ? windows.get(win) : null;
        int at = Parameters.of(call).peer();
        if (at == Parameters.ABSENT) {
            return new Subject(window, Subject.NO_TARGET, Entry.NO_PEER);
        }
        int target = (Integer) requireNonNull(call.arguments().get(at));
        return new Subject(window, target, worldRank(receiver, target));
    }

    /** Takes note of a call that has succeeded. Returns its subject, which may only now exist. */
    Subject learn(Call call, Role role, Subject subject) {
        Object result = call.result();
        if (role == Role.MAKE_WINDOW && result instanceof Win win) {
            Window window = new Window(win.getGroup(), Leaks.lineOf(call));
            windows.put(win, window);
            return new Subject(window, Subject.NO_TARGET, Entry.NO_PEER);
        }
        if (role == Role.NAME_WINDOW && call.receiver() instanceof Win win && subject.window() != null) {
            subject.window().setName(win.getName());
        } else if (result instanceof Win.Epoch lock) {
            locks.put(lock, subject);
        } else if (role == Role.PREPARE_SEND && result instanceof Prequest request && !subject.isProcNull()) {
            preparedSends.put(request, new Transfer(subject.peer(), Payload.of(call, role)));
        } else if (role == Role.AWAIT && call.receiver() instanceof Message message && result instanceof Status found) {
            matchedSources.put(message, worldRank(call.argument("comm"), found.getSource()));
        }
        return subject;
    }

    /** Returns what a call that has succeeded moved. Only {@code startAll} makes several transfers. */
    List<Transfer> transfersOf(Call call, Role role, Subject subject) {
        return switch (role) {
            case OPERATION, SEND, START_SEND, COLLECTIVE, START_COLLECTIVE ->
                    subject.isProcNull() ? List.of() : List.of(new Transfer(subject.peer(), Payload.of(call, role)));
            case RECEIVE -> List.of(new Transfer(sourceOf(call), Payload.of(call, role)));
            case START_PREPARED -> started(call);
            default -> List.of();
        };
    }

    private int sourceOf(Call receive) {
        return receive.receiver() instanceof Message message
                ? matchedSources.getOrDefault(message, Entry.NO_PEER)
                : worldRank(receive.receiver(), ((Status) requireNonNull(receive.result())).getSource());
    }

    private List<Transfer> started(Call call) {
        Prequest[] requests =
                call.receiver() instanceof Prequest one
                        ? new Prequest[] {one}
                        : (Prequest[]) requireNonNull(call.arguments().getFirst());
        List<Transfer> sends = new ArrayList<>();
        for (Prequest request : requests) {
            Transfer send = preparedSends.get(request);
            if (send != null) {
                sends.add(send);
            }
        }
        return sends;
    }

    private int worldRank(@Nullable Object owner, int rank) {
        try {
            Window window = owner instanceof Win win ? windows.get(win) : null;
            Group group = window != null ? window.ranks() : owner instanceof Comm comm ? groupOf(comm) : null;
            return group == null || rank < 0
                    ? Entry.NO_PEER
                    : Group.translateRanks(group, new int[] {rank}, groupOf(MPI.COMM_WORLD))[0];
        } catch (MPIException illegal) {
            return Entry.NO_PEER; // the call itself reports it
        }
    }

    private Group groupOf(Comm comm) {
        return groups.computeIfAbsent(comm, Comm::getGroup);
    }
}
