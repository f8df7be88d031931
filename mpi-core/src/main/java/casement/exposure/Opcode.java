package casement.exposure;

import casement.op.Operator;
import casement.type.Element;
import org.jspecify.annotations.Nullable;

/** An action with its element type and operator. There is one instance of each, so that operations allocate none. */
public final class Opcode {
    private static final Action[] ACTIONS = Action.values();
    private static final Element[] ELEMENTS = Element.values();
    private static final Operator[] OPERATORS = Operator.values();

    private static final int COMBINATIONS = ACTIONS.length * ELEMENTS.length * OPERATORS.length;

    /** Filled on demand. Threads may race for an entry, as an opcode has only final fields. */
    private static final @Nullable Opcode[] KNOWN = new Opcode[2 * COMBINATIONS];

    public static final Opcode PUT = of(Action.PUT, Element.BYTE, Operator.REPLACE);
    public static final Opcode GET = of(Action.GET, Element.BYTE, Operator.NO_OP);

    private final int code;
    private final Action action;
    private final Element element;
    private final Operator operator;
    private final int width;
    private final boolean legal;
    private final boolean arithmetic;

    private Opcode(int code) {
        this.code = code;
        operator = OPERATORS[code % OPERATORS.length];
        element = ELEMENTS[code / OPERATORS.length % ELEMENTS.length];
        action = ACTIONS[code % COMBINATIONS / OPERATORS.length / ELEMENTS.length];
        width = element.size() == element.extent() && element.size() <= Long.BYTES ? element.size() : 0;
        arithmetic = code >= COMBINATIONS || (operator.accepts(element) && operator.isArithmetic(element));
        legal =
                switch (action) {
                    case PUT -> element == Element.BYTE && operator == Operator.REPLACE;
                    case GET -> element == Element.BYTE && operator == Operator.NO_OP;
                    case ACCUMULATE -> operator.accepts(element) && operator != Operator.NO_OP;
                    case FETCH -> operator.accepts(element);
                    case COMPARE_AND_SWAP -> element.isInteger() && operator == Operator.REPLACE;
                    case SIGNAL ->
                            element == Element.LONG && (operator == Operator.REPLACE || operator == Operator.SUM);
                };
    }

    /** The opcode of any combination, {@linkplain #isLegal legal} or not. */
    public static Opcode of(Action action, Element element, Operator operator) {
        return of((action.ordinal() * ELEMENTS.length + element.ordinal()) * OPERATORS.length + operator.ordinal());
    }

    /** The opcode of an operation whose operands are Java numbers rather than raw bytes, so that it is arithmetic. */
    public static Opcode onNumbers(Action action, Element element, Operator operator) {
        return of(of(action, element, operator).code + COMBINATIONS);
    }

    /**
     * The opcode with this {@link #code()}.
     *
     * @throws IndexOutOfBoundsException if there is none
     */
    public static Opcode of(int code) {
        Opcode known = KNOWN[code];
        return known != null ? known : remember(code);
    }

    private static Opcode remember(int code) {
        Opcode opcode = new Opcode(code);
        KNOWN[code] = opcode;
        return opcode;
    }

    /** A number under 32,768 that means the same in every process of a job. */
    public int code() {
        return code;
    }

    public Action action() {
        return action;
    }

    /** The element type. Puts and gets move plain bytes. */
    public Element element() {
        return element;
    }

    public Operator operator() {
        return operator;
    }

    /** The bytes of one element if they make a word, which is up to 8 without padding; or else 0. */
    public int width() {
        return width;
    }

    /** Whether MPI allows the combination. */
    public boolean isLegal() {
        return legal;
    }

    /** Whether the result would be wrong on memory that is not in native byte order. */
    public boolean isArithmetic() {
        return arithmetic;
    }

    /** Whether the operation is of the accumulate family, rather than a put or a get. */
    public boolean isAtomic() {
        return action != Action.PUT && action != Action.GET;
    }

    /** Whether the operation takes data from the origin. */
    public boolean hasOperand() {
        return operator != Operator.NO_OP;
    }

    @Override
    public String toString() {
        return action + " " + element + " " + operator;
    }
}
