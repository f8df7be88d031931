package casement.pmi;

import casement.error.ErrorClass;
import casement.error.MpiError;
import casement.os.Libc;
import casement.os.Platform;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.UnixDomainSocketAddress;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The connections to whichever launcher started this process, found from its environment variables. */
record Launcher(PmiClient pmi, @Nullable ControlChannel control) {
    /** Returns null if the process was started by hand, and so is a job of its own. */
    static @Nullable Launcher find(Map<String, String> environment) throws IOException {
        String socket = environment.get(Bootstrap.SOCKET_VARIABLE);
        if (socket != null) {
            PmiClient pmi = PmiClient.introduce(connect(socket), number(environment, "PMI_RANK"));
            return new Launcher(pmi, ControlChannel.open(connect(socket), pmi.rank()));
        }
        if (environment.containsKey("PMI_FD")) {
            Wire wire = new DescriptorWire(number(environment, "PMI_FD"));
            return new Launcher(
                    new PmiClient(wire, number(environment, "PMI_RANK"), number(environment, "PMI_SIZE")), null);
        }
        String port = environment.get("PMI_PORT");
        if (port != null) {
            int colon = port.lastIndexOf(':');
            InetSocketAddress address =
                    new InetSocketAddress(
                            port.substring(0, Math.max(colon, 0)), number("PMI_PORT", port.substring(colon + 1)));
            return new Launcher(PmiClient.introduce(SocketWire.connect(address), number(environment, "PMI_ID")), null);
        }
        refuseOtherLaunchers(environment);
        return null;
    }

    /** Shared memory links the C library anyway, while the JDK's sockets would add a tenth to the start-up time. */
    private static Wire connect(String socket) throws IOException {
        return Platform.isLinux() && Platform.hasNativeAccess()
                ? new DescriptorWire(Libc.connect(socket))
                : SocketWire.connect(UnixDomainSocketAddress.of(socket));
    }

    /** Without this, each process of a parallel launch would run as rank 0 of 1 and compute a wrong answer. */
    private static void refuseOtherLaunchers(Map<String, String> environment) {
        String openMpiSize = environment.get("OMPI_COMM_WORLD_SIZE");
        String slurmSize = environment.get("SLURM_STEP_NUM_TASKS");
        if (openMpiSize != null) {
            if (!openMpiSize.equals("1")) {
                throw refusal("Open MPI's mpirun", "use Casement's own bin/mpirun");
            }
        } else if (slurmSize != null) {
            if (!slurmSize.equals("1")) {
                throw refusal("srun without PMI-2", "use srun --mpi=pmi2, or Casement's bin/mpirun");
            }
        } else if (environment.containsKey("PMIX_RANK") || !environment.getOrDefault("PMI_SIZE", "1").equals("1")) {
            throw refusal("a launcher that serves no PMI-1", "use Casement's bin/mpirun, Hydra or srun --mpi=pmi2");
        }
    }

    private static MpiError refusal(String launcher, String cure) {
        return ErrorClass.OTHER.error(
                "this process was started by %s, through which it cannot find the other ranks: %s", launcher, cure);
    }

    private static int number(Map<String, String> environment, String variable) {
        return number(variable, environment.getOrDefault(variable, ""));
    }

    private static int number(String variable, String value) {
        try {
            return Integer.parseInt(value);
        } catch (NumberFormatException e) {
            throw ErrorClass.OTHER.error(
                    "the launcher's variable %s holds \"%s\" in place of a number", variable, value);
        }
    }
}
