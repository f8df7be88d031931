package casement.error;

import com.google.errorprone.annotations.FormatMethod;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** MPI's error classes, numbered as in Open MPI. */
public enum ErrorClass {
    /** A call before {@code Init} or after {@code Finalize}. No handler runs, and Open MPI reports it as class 0. */
    LIFE_CYCLE(0),
    BUFFER(1),
    COUNT(2),
    TYPE(3),
    TAG(4),
    COMM(5),
    RANK(6),
    REQUEST(7),
    ROOT(8),
    GROUP(9),
    OP(10),
    TOPOLOGY(11),
    DIMS(12),
    ARG(13),
    UNKNOWN(14),
    TRUNCATE(15),
    OTHER(16),
    INTERN(17),
    IN_STATUS(18),
    PENDING(19),
    ASSERT(22),
    BASE(24),
    DISP(26),
    INFO_KEY(31),
    INFO_NOKEY(32),
    INFO_VALUE(33),
    INFO(34),
    KEYVAL(36),
    LOCKTYPE(37),
    NO_MEM(39),
    RMA_CONFLICT(46),
    RMA_SYNC(47),
    SIZE(49),
    UNSUPPORTED_OPERATION(52),
    WIN(53),
    RMA_RANGE(68),
    RMA_ATTACH(69),
    RMA_FLAVOR(70),
    RMA_SHARED(71),
    PROC_ABORTED(74),
    SYSRESOURCE(91);

    private final int code;

    ErrorClass(int code) {
        this.code = code;
    }

    /** The class with this number, or {@link #UNKNOWN}. */
    public static ErrorClass of(int code) {
        for (ErrorClass candidate : values()) {
            if (candidate.code == code && candidate != LIFE_CYCLE) {
                return candidate;
            }
        }
        return UNKNOWN;
    }

    /** The value of the matching {@code MPI.ERR_} constant. */
    public int code() {
        return code;
    }

    /** An error to throw. The text is a lower-case phrase that gives the cause and the offending values. */
    @FormatMethod
    public MpiError error(String format, @Nullable Object... arguments) {
        return new MpiError(this, String.format(Locale.ROOT, format, arguments), null);
    }
}
