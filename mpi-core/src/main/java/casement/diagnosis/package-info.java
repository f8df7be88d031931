/**
 * Explains hangs. Each rank can describe itself as a {@link casement.diagnosis.RankState}, and a {@link
 * casement.diagnosis.HangReport} is made of all of them: by the launcher when it is asked, or by rank 0 when the {@link
 * casement.diagnosis.StandstillDetector} finds that the job cannot go on. Nothing here runs before a wait has stalled.
 */
@NullMarked
package casement.diagnosis;

import org.jspecify.annotations.NullMarked;
