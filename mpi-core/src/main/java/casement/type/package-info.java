/**
 * The layout engine: where the bytes of a datatype lie, and how to copy them.
 *
 * <p>A {@link casement.type.Layout} has three independent parts: its bounds, its sequence of elements and its shape,
 * which is the geometry of its bytes with adjacent ones merged into runs. Messages, collectives and RMA all move data
 * with {@link casement.type.Packer}, or walk the runs themselves with {@link casement.type.RunCursor}.
 */
@NullMarked
package casement.type;

import org.jspecify.annotations.NullMarked;
