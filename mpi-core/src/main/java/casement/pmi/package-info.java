/**
 * How a rank learns its place in the job and talks to whoever launched it.
 *
 * <p>{@link casement.pmi.Bootstrap} speaks PMI-1.1, which Casement's {@code mpirun}, MPICH's Hydra and {@code srun
 * --mpi=pmi2} all serve. Under Casement's own launcher a second connection, the control channel, carries failures and
 * reports, and ends the rank when the launcher is gone.
 */
@NullMarked
package casement.pmi;

import org.jspecify.annotations.NullMarked;
