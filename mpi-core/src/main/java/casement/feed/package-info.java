/** What a rank tells the launcher for {@code --profile} and {@code --trace}, and the file that it goes through. */
@NullMarked
package casement.feed;

import org.jspecify.annotations.NullMarked;
