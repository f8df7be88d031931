package casement.launcher.job;

import java.io.OutputStream;

/**
 * Where a job's output goes.
 *
 * @param standard whether these are the process's own streams, in which case rank 0 also gets its standard input
 */
public record Terminal(OutputStream out, OutputStream err, boolean standard) {}
