/** Users' buffers as segments, fast access to them, and the memory that the library hands out. */
@NullMarked
package casement.memory;

import org.jspecify.annotations.NullMarked;
