package casement.pmi;

import static java.nio.charset.StandardCharsets.UTF_8;

import casement.error.ErrorClass;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Any text by rank and key, over PMI's store of short words. A value travels as Base64, in pieces under the keys
 * {@code RANK-KEY-PIECE}. Each piece starts with a mark that says whether another follows.
 */
final class Store {
    /** Slurm reads a whole request, names included, into 1,024 bytes. */
    private static final int MAX_PIECE_LENGTH = 600;

    private static final char MORE = '+';
    private static final char LAST = '.';

    private final @Nullable PmiClient pmi;
    private final int rank;
    private final Map<String, String> ownValues = new ConcurrentHashMap<>();

    /** @param pmi null if the process is a job of its own */
    Store(@Nullable PmiClient pmi, int rank) {
        this.pmi = pmi;
        this.rank = rank;
    }

    static boolean hasKeyPrefix(String pmiKey, String prefix) {
        return pmiKey.startsWith(prefix, pmiKey.indexOf('-') + 1);
    }

    void put(String key, String value) {
        ownValues.put(key, value);
        if (pmi == null) {
            return;
        }
        String word = PmiLine.encode(value.getBytes(UTF_8));
        int pieces = word.length() / MAX_PIECE_LENGTH + 1;
        for (int piece = 0; piece < pieces; piece++) {
            int start = piece * MAX_PIECE_LENGTH;
            String part = word.substring(start, Math.min(word.length(), start + MAX_PIECE_LENGTH));
            pmi.put(pieceKey(rank, key, piece), (piece == pieces - 1 ? LAST : MORE) + part);
        }
    }

    String get(int worldRank, String key) {
        if (pmi == null || worldRank == rank) {
            String value = ownValues.get(key);
            if (value == null) {
                throw ErrorClass.OTHER.error("rank %d has published no value for %s", worldRank, key);
            }
            return value;
        }
        StringBuilder word = new StringBuilder();
        for (int piece = 0; ; piece++) {
            String part = pmi.require(pieceKey(worldRank, key, piece));
            word.append(part, 1, part.length());
            if (part.charAt(0) != MORE) {
                return new String(PmiLine.decode(word.toString()), UTF_8);
            }
        }
    }

    private static String pieceKey(int worldRank, String key, int piece) {
        return worldRank + "-" + key + "-" + piece;
    }
}
