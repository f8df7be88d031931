package casement.tests.tools;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import mpi.Intracomm;
import mpi.MPI;
import mpi.Message;
import mpi.Win;
import mpi.tools.Call;
import mpi.tools.Interceptor;

/**
 * Makes every public call of the classes that it is given, and checks that it sees each exactly once. It does so after
 * {@code Finalize}, where no call blocks or ends the process.
 */
public final class EveryCall implements Interceptor {
    private static final List<Call> SEEN = new ArrayList<>();

    @Override
    public void before(Call call) {
        SEEN.add(call);
    }

    @Override
    public void after(Call call) {
        SEEN.add(call);
    }

    public static void main(String[] classNames) throws ReflectiveOperationException {
        MPI.Init(classNames);
        assertThat(SEEN).extracting(Call::name).containsExactly("MPI.Init", "MPI.Init");
        List<Object> receivers = oneOfEach();
        MPI.Finalize();

        int calls = 0;
        for (String name : classNames) {
            Class<?> type = Class.forName(name);
            Object receiver = receivers.stream().filter(type::isInstance).findFirst().orElse(null);
            for (Executable method : callsOf(type)) {
                check(method, receiver);
                calls++;
            }
        }
        System.out.println(calls);
    }

    private static List<Object> oneOfEach() {
        Intracomm world = MPI.COMM_WORLD;
        Win win = Win.allocate(8, 1, MPI.INFO_NULL, world);
        Win.Epoch epoch = win.lockAll(0);
        epoch.close();
        win.free();
        return List.of(
                win,
                epoch,
                world.dup(),
                world.createCart(new int[] {1}, new boolean[] {true}, false),
                world.createGraph(new int[] {1}, new int[] {0}, false),
                MPI.REQUEST_NULL,
                world.sendInit(new int[1], 1, MPI.INT, 0, 0),
                new Message(),
                world.probe(MPI.PROC_NULL, 0),
                MPI.INT.dup(),
                MPI.int2,
                world.getGroup(),
                MPI.INFO_ENV.dup(),
                MPI.SUM,
                MPI.ERRORS_RETURN);
    }

    private static List<Executable> callsOf(Class<?> type) {
        Stream<Executable> constructors =
                Modifier.isAbstract(type.getModifiers()) ? Stream.empty() : Stream.of(type.getConstructors());
        Stream<Method> methods =
                Stream.of(type.getMethods())
                        .filter(method -> method.getDeclaringClass() != Object.class)
                        .filter(method -> !method.getName().equals("toString"));
        return Stream.concat(constructors, methods).toList();
    }

    private static void check(Executable method, Object receiver) throws ReflectiveOperationException {
        Class<?>[] types = method.getParameterTypes();
        Object[] arguments = new Object[types.length];
        Arrays.setAll(arguments, i -> distinctValue(types[i], i));
        Object result = null;
        Throwable failure = null;
        method.setAccessible(true); // javac gives a final method of a hidden class no public bridge
        SEEN.clear();
        try {
            result =
                    method instanceof Method plain
                            ? plain.invoke(receiver, arguments)
                            : ((Constructor<?>) method).newInstance(arguments);
        } catch (InvocationTargetException e) {
            failure = e.getCause();
        }

        assertThat(SEEN).as("what %s showed", method).hasSize(2);
        Call call = SEEN.getFirst();
        boolean onObject = method instanceof Method && !Modifier.isStatic(method.getModifiers());
        assertThat(SEEN.getLast()).isSameAs(call);
        assertThat(call.method().getName()).isEqualTo(method.getName());
        assertThat(call.method().getParameterTypes()).isEqualTo(types);
        assertThat(call.receiver()).as("receiver of %s", method).isSameAs(onObject ? receiver : null);
        assertThat(call.arguments().toArray()).as("arguments of %s", method).isEqualTo(arguments);
        assertThat(call.result()).as("result of %s", method).isEqualTo(result);
        assertThat(call.failure()).as("failure of %s", method).isSameAs(failure);
    }

    private static Object distinctValue(Class<?> type, int position) {
        if (!type.isPrimitive()) {
            return type == Object.class ? new byte[position] : null;
        }
        Object widened = Array.newInstance(type, 1);
        Array.set(widened, 0, type == boolean.class ? (Object) true : (Object) (byte) (position + 1));
        return Array.get(widened, 0);
    }
}
