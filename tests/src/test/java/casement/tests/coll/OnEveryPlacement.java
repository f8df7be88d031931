package casement.tests.coll;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import mpi.junit.MpiTest;

/** One rank, a pair and an odd number on one node, and a crowd spread unevenly over several. */
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.METHOD, ElementType.TYPE})
@MpiTest(ranks = 1)
@MpiTest(ranks = 2)
@MpiTest(ranks = 3)
@MpiTest(ranks = 8, nodes = 3)
@interface OnEveryPlacement {}
