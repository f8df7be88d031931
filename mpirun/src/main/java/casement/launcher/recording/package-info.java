/** Turns the ranks' feeds into the summary of {@code --profile} and the file of {@code --trace}. */
@NullMarked
package casement.launcher.recording;

import org.jspecify.annotations.NullMarked;
