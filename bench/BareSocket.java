import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.StandardProtocolFamily;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import mpi.Intracomm;
import mpi.MPI;
import mpi.Win;

/**
 * What Casement adds to TCP: its 8-byte round trips over loopback, beside those of a bare socket on which both ends
 * spin. The cases take turns, because the machine's speed drifts by more than they differ.
 *
 * <pre>bin/mpirun -np 2 --simulate-nodes 2 bench/BareSocket.java</pre>
 */
public final class BareSocket {
    private static final int WARM_UP_ROUNDS = 40;
    private static final int ROUNDS = 21;
    private static final int TRIPS = 1000;
    private static final int BYTES = 8;

    /** {@link #TRIPS} round trips, as this rank sees them. */
    private interface Case {
        void run() throws IOException;
    }

    private final Intracomm world = MPI.COMM_WORLD;
    private final boolean origin = world.getRank() == 0;
    private final ByteBuffer data = MPI.newByteBuffer(BYTES);
    private final SocketChannel socket;
    private final Win win;

    private BareSocket(SocketChannel socket, Win win) {
        this.socket = socket;
        this.win = win;
    }

    public static void main(String[] args) throws IOException {
        MPI.Init(args);
        if (MPI.COMM_WORLD.getSize() != 2) {
            throw new IllegalArgumentException("run this with -np 2 --simulate-nodes 2");
        }
        try (SocketChannel socket = connect(MPI.COMM_WORLD);
                Win win = Win.allocate(BYTES, 1, MPI.INFO_NULL, MPI.COMM_WORLD)) {
            socket.setOption(StandardSocketOptions.TCP_NODELAY, true).configureBlocking(false);
            new BareSocket(socket, win).compare();
        }
        MPI.Finalize();
    }

    private static SocketChannel connect(Intracomm world) throws IOException {
        InetAddress loopback = InetAddress.ofLiteral("127.0.0.1");
        int[] port = new int[1];
        if (world.getRank() == 0) {
            try (ServerSocketChannel server = ServerSocketChannel.open(StandardProtocolFamily.INET)) {
                port[0] = server.bind(new InetSocketAddress(loopback, 0)).socket().getLocalPort();
                world.bcast(port, 1, MPI.INT, 0);
                return server.accept();
            }
        }
        world.bcast(port, 1, MPI.INT, 0);
        SocketChannel socket = SocketChannel.open(StandardProtocolFamily.INET);
        socket.connect(new InetSocketAddress(loopback, port[0]));
        return socket;
    }

    private void compare() throws IOException {
        Map<String, Case> cases = new LinkedHashMap<>();
        cases.put("bare socket", this::bare);
        cases.put("send, recv", this::messages);
        cases.put("put, flush", this::putAndFlush);
        cases.put("lock, put, unlock", this::lockPutUnlock);
        Map<String, double[]> micros = new LinkedHashMap<>();
        for (int round = -WARM_UP_ROUNDS; round < ROUNDS; round++) {
            for (Map.Entry<String, Case> entry : cases.entrySet()) {
                world.barrier();
                long start = System.nanoTime();
                entry.getValue().run();
                double took = (System.nanoTime() - start) / 1e3 / TRIPS;
                micros.computeIfAbsent(entry.getKey(), name -> new double[ROUNDS])[Math.max(round, 0)] = took;
            }
        }
        if (origin) {
            double bare = median(micros.values().iterator().next());
            micros.forEach((name, times) ->
                    System.out.printf(
                            Locale.ROOT, "%-18s %6.2f us  %+5.2f%n", name, median(times), median(times) - bare));
        }
    }

    private void bare() throws IOException {
        for (int i = 0; i < TRIPS; i++) {
            transfer(origin);
            transfer(!origin);
        }
    }

    private void transfer(boolean write) throws IOException {
        for (data.clear(); data.hasRemaining(); ) {
            if ((write ? socket.write(data) : socket.read(data)) < 0) {
                throw new IOException("the other rank has closed the socket");
            }
        }
    }

    private void messages() {
        for (int i = 0; i < TRIPS; i++) {
            if (origin) {
                world.send(data, BYTES, MPI.BYTE, 1, 0);
                world.recv(data, BYTES, MPI.BYTE, 1, 0);
            } else {
                world.recv(data, BYTES, MPI.BYTE, 0, 0);
                world.send(data, BYTES, MPI.BYTE, 0, 0);
            }
        }
    }

    private void putAndFlush() {
        if (origin) {
            win.lock(MPI.LOCK_SHARED, 1, 0);
            for (int i = 0; i < TRIPS; i++) {
                win.put(data, BYTES, MPI.BYTE, 1, 0, BYTES, MPI.BYTE);
                win.flush(1);
            }
            win.unlock(1);
        }
    }

    private void lockPutUnlock() {
        for (int i = 0; origin && i < TRIPS; i++) {
            win.lock(MPI.LOCK_EXCLUSIVE, 1, 0);
            win.put(data, BYTES, MPI.BYTE, 1, 0, BYTES, MPI.BYTE);
            win.unlock(1);
        }
    }

    private static double median(double[] values) {
        return Arrays.stream(values).sorted().toArray()[values.length / 2];
    }
}
