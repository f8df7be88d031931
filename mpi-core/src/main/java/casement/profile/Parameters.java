package casement.profile;

import java.lang.reflect.Executable;
import java.lang.reflect.Parameter;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import mpi.Datatype;
import mpi.tools.Call;

/**
 * Where a method takes the arguments that say whom it addresses and how much it moves. Positions are {@link #ABSENT}
 * where there is no such parameter.
 *
 * @param peer the target or destination, or else the source
 * @param count the count or counts that go with {@code type}
 * @param type the datatype or datatypes of this rank's own data
 */
record Parameters(int peer, int count, int type) {
    static final int ABSENT = -1;

    private static final Set<String> PEERS = Set.of("targetRank", "rank", "dest", "source");
    private static final Map<Executable, Parameters> KNOWN = new ConcurrentHashMap<>();

    static Parameters of(Call call) {
        return KNOWN.computeIfAbsent(call.method(), method -> find(method, Role.of(call)));
    }

    private static Parameters find(Executable method, Role role) {
        Parameter[] all = method.getParameters();
        List<Integer> types =
                IntStream.range(0, all.length)
                        .filter(i -> all[i].getType() == Datatype.class || all[i].getType() == Datatype[].class)
                        .boxed()
                        .toList();
        // The origin of a fetch may be absent, and a scatter's send arguments count only at the root.
        boolean last = role == Role.OPERATION || method.getName().matches("(s|iS)catterv?");
        int type = types.isEmpty() ? ABSENT : last ? types.getLast() : types.getFirst();
        int count =
                IntStream.range(0, type).filter(i -> all[i].getName().matches("(?i).*counts?")).max().orElse(ABSENT);
        int peer =
                IntStream.range(0, all.length).filter(i -> PEERS.contains(all[i].getName())).findFirst().orElse(ABSENT);
        return new Parameters(peer, count, type);
    }
}
