/**
 * Random RMA programs, checked byte for byte against a sequential model.
 *
 * <p>Every rank draws the same program from one seed, applies all of it to its own copy of the model, and runs its own
 * part on a real window. A program is a series of windows ({@code Scene}), each used for some epochs ({@code Round}).
 * A round cuts the memory into pieces ({@code Slice}), and gives each a use whose outcome MPI defines whatever the
 * timing. So the ranks race, and yet there is one right answer.
 */
package casement.tests.model;
