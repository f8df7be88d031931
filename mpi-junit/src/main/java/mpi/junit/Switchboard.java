package mpi.junit;

import java.io.Closeable;
import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;

/** The driver's ends of a job's {@link Wire}s. The socket is in a directory that only its owner can enter. */
final class Switchboard implements Closeable {
    private final Path directory = Files.createTempDirectory("mpi-junit");
    private final ServerSocketChannel server = ServerSocketChannel.open(StandardProtocolFamily.UNIX);
    private final List<Wire> wires = new CopyOnWriteArrayList<>();
    private final Consumer<Report> listener;

    /** The listener is called on one thread per rank. */
    Switchboard(int ranks, Consumer<Report> listener) throws IOException {
        this.listener = listener;
        server.bind(UnixDomainSocketAddress.of(socket()), ranks);
        for (int i = 0; i < ranks; i++) {
            Thread.ofPlatform().daemon().name("mpi-junit-reports").start(this::serveOneRank);
        }
    }

    Path socket() {
        return directory.resolve("socket");
    }

    private void serveOneRank() {
        try {
            Wire wire = new Wire(server.accept());
            wires.add(wire);
            while (true) {
                listener.accept(wire.readReport());
            }
        } catch (IOException closed) {
            // The job is over or is dying, and the launcher knows why.
        }
    }

    void startTest(String uniqueId) {
        for (Wire wire : wires) {
            try {
                wire.writeTest(uniqueId);
            } catch (IOException gone) {
                // The launcher is about to end the job, and will name the rank that died.
            }
        }
    }

    /** Removes the socket file. Once every rank has connected, a driver that is killed leaves nothing behind. */
    void stopAccepting() throws IOException {
        server.close();
        Files.deleteIfExists(socket());
        Files.deleteIfExists(directory);
    }

    @Override
    public void close() throws IOException {
        stopAccepting();
        for (Wire wire : wires) {
            wire.close();
        }
    }
}
