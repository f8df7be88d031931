package mpi;

import casement.exposure.Action;
import casement.exposure.Opcode;
import org.jspecify.annotations.Nullable;

/**
 * Remembers in each predefined datatype which atomic operations on one word of it have passed the checks, so that the
 * next one is a single look-up. Threads may race here: a lost entry is learnt again.
 */
final class WordOpcodes {
    /** The place in a row that user operators have, which stays empty. A predefined one has its ordinal. */
    static final int USER_OPERATOR = 15;

    // Where each action's row starts.
    static final int ACCUMULATE = 0;
    static final int FETCH = USER_OPERATOR + 1;
    static final int COMPARE_AND_SWAP = 2 * FETCH;

    /** The table of a datatype that has none yet. It is never written. */
    static final @Nullable Opcode[] NONE = new Opcode[3 * FETCH];

    private WordOpcodes() {}

    static int rowOf(Action action) {
        return action == Action.ACCUMULATE ? ACCUMULATE : action == Action.FETCH ? FETCH : COMPARE_AND_SWAP;
    }

    static @Nullable Opcode find(int row, @Nullable Datatype type, @Nullable Op op) {
        return type == null || op == null ? null : type.wordOpcodes[row + op.index];
    }

    /** Remembers a legal opcode, if it is one for a word of a predefined type. */
    static void learn(Datatype type, Op op, Opcode opcode) {
        int row = rowOf(opcode.action());
        if (find(row, type, op) == null && opcode.width() > 0 && type.isPredefined()) {
            @Nullable Opcode[] table = type.wordOpcodes.clone();
            table[row + op.index] = opcode;
            type.wordOpcodes = table;
        }
    }
}
