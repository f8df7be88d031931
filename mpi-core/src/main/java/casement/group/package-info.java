/** Ordered sets of processes, which lie behind groups, communicators and windows. */
@NullMarked
package casement.group;

import org.jspecify.annotations.NullMarked;
