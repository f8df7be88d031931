package casement.tcp.address;

import casement.os.Libc;
import casement.os.Platform;
import java.io.IOException;
import java.nio.channels.SelectableChannel;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * Keeps the kernel from spreading a rank's packets over time. BBR, where it is the host's congestion control, sends at
 * the rate that it has lately seen. A job's traffic comes in bursts between silences, so that rate is far too low. Any
 * other choice of the administrator's is left alone.
 */
public final class Pacing {
    private static final Path DEFAULT_ALGORITHM = Path.of("/proc/sys/net/ipv4/tcp_congestion_control");

    /** The one algorithm that Linux lets every user choose. */
    private static final String UNPACED = "reno";

    private Pacing() {}

    /** For a socket that is not connected yet. A listener passes the choice on to the sockets that it accepts. */
    public static <T extends SelectableChannel> T avoid(T socket) {
        if (Platform.isLinux() && Platform.hasNativeAccess()) {
            try {
                if (Files.readString(DEFAULT_ALGORITHM).startsWith("bbr")) {
                    Libc.setCongestionControl(descriptorOf(socket), UNPACED);
                }
            } catch (IOException | ReflectiveOperationException refused) {
                // A sandbox may forbid it, and so does a JVM without the launcher's options. That costs only speed.
            }
        }
        return socket;
    }

    /** The JDK has no socket option for this. */
    private static int descriptorOf(SelectableChannel socket) throws ReflectiveOperationException {
        return (int) Class.forName("sun.nio.ch.SelChImpl").getMethod("getFDVal").invoke(socket);
    }
}
