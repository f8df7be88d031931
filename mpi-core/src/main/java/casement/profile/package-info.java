/** The interceptor behind {@code mpirun --profile} and {@code --trace}. */
@NullMarked
package casement.profile;

import org.jspecify.annotations.NullMarked;
