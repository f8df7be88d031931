package casement.collective.schedule;

/** The ways in which a collective call moves data. */
public enum Pattern {
    BARRIER,
    BROADCAST,
    GATHER,
    GATHER_VARYING,
    SCATTER,
    SCATTER_VARYING,
    ALL_GATHER,
    ALL_GATHER_VARYING,
    /** An all-gather among the ranks of each node. */
    NODE_ALL_GATHER,
    ALL_TO_ALL,
    ALL_TO_ALL_VARYING,
    NEIGHBOUR_ALL_GATHER,
    NEIGHBOUR_ALL_TO_ALL,
    REDUCE,
    ALL_REDUCE,
    REDUCE_SCATTER,
    SCAN,
    EXCLUSIVE_SCAN
}
