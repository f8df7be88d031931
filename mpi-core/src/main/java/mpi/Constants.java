package mpi;

/**
 * MPI's integer constants, with Open MPI's values. Programs name them through {@link MPI}, as in {@code MPI.ANY_TAG}.
 */
public abstract sealed class Constants permits MPI {
    /** The major version of the MPI standard that Open MPI's bindings report. */
    public static final int VERSION = 3;

    /** The minor version of the MPI standard that Open MPI's bindings report. */
    public static final int SUBVERSION = 1;

    /** Matches a message from any rank. */
    public static final int ANY_SOURCE = -1;

    /** Matches a message with any tag. */
    public static final int ANY_TAG = -1;

    /** A rank with which communication succeeds and does nothing. */
    public static final int PROC_NULL = -2;

    /** No rank, index, count or colour. */
    public static final int UNDEFINED = -32766;

    /** The bytes that each buffered send needs beyond its data. */
    public static final int BSEND_OVERHEAD = 128;

    /** The longest info key. */
    public static final int MAX_INFO_KEY = 36;

    /** The longest info value. */
    public static final int MAX_INFO_VAL = 256;

    /** The longest name of an object. */
    public static final int MAX_OBJECT_NAME = 64;

    /** The process has one thread. */
    public static final int THREAD_SINGLE = 0;

    /** Only the thread that called {@code Init} calls MPI. */
    public static final int THREAD_FUNNELED = 1;

    /** Any thread calls MPI, one at a time. */
    public static final int THREAD_SERIALIZED = 2;

    /** Any threads call MPI at any time. */
    public static final int THREAD_MULTIPLE = 3;

    /** The same communicator, or groups with the same ranks in the same order. */
    public static final int IDENT = 0;

    /** Different communicators with the same ranks in the same order. */
    public static final int CONGRUENT = 1;

    /** The same ranks in another order. */
    public static final int SIMILAR = 2;

    /** Different ranks. */
    public static final int UNEQUAL = 3;

    /** A Cartesian topology. */
    public static final int CART = 1;

    /** A graph topology. */
    public static final int GRAPH = 2;

    /** A distributed graph topology. */
    public static final int DIST_GRAPH = 3;

    /** No attribute key. */
    public static final int KEYVAL_INVALID = -1;

    /** Communicator attribute: the largest tag. */
    public static final int TAG_UB = 0;

    /** Communicator attribute: the host process's rank. */
    public static final int HOST = 1;

    /** Communicator attribute: a rank that can do I/O. */
    public static final int IO = 2;

    /** Communicator attribute: whether the ranks' clocks agree. */
    public static final int WTIME_IS_GLOBAL = 3;

    /** Communicator attribute: the number of this rank's program in the launch. */
    public static final int APPNUM = 4;

    /** Communicator attribute: the largest error code. */
    public static final int LASTUSEDCODE = 5;

    /** Communicator attribute: the number of ranks that can run. */
    public static final int UNIVERSE_SIZE = 6;

    /** Window attribute: the address of this rank's memory, as a {@code Long}. */
    public static final int WIN_BASE = 7;

    /** Window attribute: this rank's size in bytes, as an {@code Integer}, or a {@code Long} from 2 GiB. */
    public static final int WIN_SIZE = 8;

    /** Window attribute: this rank's displacement unit in bytes, as an {@code Integer}. */
    public static final int WIN_DISP_UNIT = 9;

    /** Window attribute: one of the {@code WIN_FLAVOR_} constants. */
    public static final int WIN_CREATE_FLAVOR = 10;

    /** Window attribute: always {@link #WIN_UNIFIED}. */
    public static final int WIN_MODEL = 11;

    /** A window over the caller's memory. */
    public static final int WIN_FLAVOR_CREATE = 1;

    /** A window over memory that the library allocated. */
    public static final int WIN_FLAVOR_ALLOCATE = 2;

    /** A window to which memory is attached later. */
    public static final int WIN_FLAVOR_DYNAMIC = 3;

    /** A window whose memory every rank can load and store. */
    public static final int WIN_FLAVOR_SHARED = 4;

    /** The memory model in which a window has one copy. */
    public static final int WIN_UNIFIED = 0;

    /** The memory model with a public and a private copy, which Casement never uses. */
    public static final int WIN_SEPARATE = 1;

    /** A lock that excludes all others. */
    public static final int LOCK_EXCLUSIVE = 1;

    /** A lock that excludes only exclusive ones. */
    public static final int LOCK_SHARED = 2;

    /** Asserts that the matching post has been made, or that no conflicting lock is held or wanted. */
    public static final int MODE_NOCHECK = 1;

    /** Asserts that a fence completes no operations. */
    public static final int MODE_NOPRECEDE = 2;

    /** Asserts that nobody updates this rank's window in the coming epoch. */
    public static final int MODE_NOPUT = 4;

    /** Asserts that this rank has not stored to its window since the last synchronisation. */
    public static final int MODE_NOSTORE = 8;

    /** Asserts that a fence opens no epoch. */
    public static final int MODE_NOSUCCEED = 16;

    /** No error. */
    public static final int SUCCESS = 0;

    /** A buffer is of the wrong kind, too short, read-only, freed or in the wrong byte order. */
    public static final int ERR_BUFFER = 1;

    /** A count is negative or too large. */
    public static final int ERR_COUNT = 2;

    /** A datatype is null, uncommitted or unsuitable. */
    public static final int ERR_TYPE = 3;

    /** A tag is out of range. */
    public static final int ERR_TAG = 4;

    /** A communicator is null or freed. */
    public static final int ERR_COMM = 5;

    /** A rank is out of range. */
    public static final int ERR_RANK = 6;

    /** A request is unsuitable for the call. */
    public static final int ERR_REQUEST = 7;

    /** A root is out of range. */
    public static final int ERR_ROOT = 8;

    /** A group is null, freed or unsuitable. */
    public static final int ERR_GROUP = 9;

    /** An operator is null, freed or unsuitable. */
    public static final int ERR_OP = 10;

    /** A communicator lacks the topology that the call needs. */
    public static final int ERR_TOPOLOGY = 11;

    /** The dimensions are invalid. */
    public static final int ERR_DIMS = 12;

    /** Some other argument is invalid. */
    public static final int ERR_ARG = 13;

    /** The error has no known class. */
    public static final int ERR_UNKNOWN = 14;

    /** The data is longer than the space for it. */
    public static final int ERR_TRUNCATE = 15;

    /** An error that fits no other class. */
    public static final int ERR_OTHER = 16;

    /** A fault in the library. */
    public static final int ERR_INTERN = 17;

    /** The errors are in the statuses. */
    public static final int ERR_IN_STATUS = 18;

    /** The request is still pending. */
    public static final int ERR_PENDING = 19;

    /** An assertion is not allowed for the call. */
    public static final int ERR_ASSERT = 22;

    /** The memory was not attached, not allocated, already freed or still in use. */
    public static final int ERR_BASE = 24;

    /** A displacement or its unit is invalid. */
    public static final int ERR_DISP = 26;

    /** An info key is invalid. */
    public static final int ERR_INFO_KEY = 31;

    /** An info key is not set. */
    public static final int ERR_INFO_NOKEY = 32;

    /** An info value is invalid. */
    public static final int ERR_INFO_VALUE = 33;

    /** An info object is null or freed. */
    public static final int ERR_INFO = 34;

    /** An attribute key is invalid. */
    public static final int ERR_KEYVAL = 36;

    /** A lock type is invalid. */
    public static final int ERR_LOCKTYPE = 37;

    /** The memory cannot be had. */
    public static final int ERR_NO_MEM = 39;

    /** Accesses to a window conflict. Never raised, as the standard asks. */
    public static final int ERR_RMA_CONFLICT = 46;

    /** A call does not fit the window's epochs. */
    public static final int ERR_RMA_SYNC = 47;

    /** A size is invalid. */
    public static final int ERR_SIZE = 49;

    /** The operation is not offered. */
    public static final int ERR_UNSUPPORTED_OPERATION = 52;

    /** A window is freed, or cannot be made. */
    public static final int ERR_WIN = 53;

    /** An access is outside the target's window, or to a detached region. */
    public static final int ERR_RMA_RANGE = 68;

    /** The memory cannot be attached. */
    public static final int ERR_RMA_ATTACH = 69;

    /** The window's flavour does not allow the call. */
    public static final int ERR_RMA_FLAVOR = 70;

    /** The ranks cannot share memory. */
    public static final int ERR_RMA_SHARED = 71;

    /** Another process has ended the job. */
    public static final int ERR_PROC_ABORTED = 74;

    /** A resource of the library or the system is used up. */
    public static final int ERR_SYSRESOURCE = 91;

    /** No error class is larger. */
    public static final int ERR_LASTCODE = 92;

    Constants() {}
}
