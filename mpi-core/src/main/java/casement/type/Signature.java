package casement.type;

import java.util.ArrayList;
import java.util.List;

/**
 * The sequence of basic elements in a layout, without their positions: a tree whose nodes repeat their parts. A pair
 * is two basic elements, as in the MPI standard.
 */
final class Signature {
    static final Signature EMPTY = new Signature(List.of(), Digest.EMPTY);

    private final List<Part> parts;
    private final Digest digest;

    private Signature(List<Part> parts, Digest digest) {
        this.parts = parts;
        this.digest = digest;
    }

    static Signature of(Element element) {
        if (!element.isPair()) {
            return new Signature(List.of(), Digest.of(element));
        }
        return new Builder().add(of(element.value()), 1).add(of(Element.INT), 1).build();
    }

    Digest digest() {
        return digest;
    }

    /**
     * Returns the longest prefix of this sequence, repeated without end, that has at most {@code maxBytes} and at most
     * {@code maxElements}. It descends in a loop, since a tree may be deeper than the stack.
     */
    Digest prefix(long maxBytes, long maxElements) {
        Digest taken = Digest.EMPTY;
        List<Part> level = digest.bytes() == 0 ? List.of() : List.of(new Part(this, Long.MAX_VALUE));
        for (int next = 0; next < level.size(); ) {
            Part part = level.get(next++);
            Digest one = part.signature.digest;
            long fitting =
                    Math.min(
                            (maxBytes - taken.bytes()) / one.bytes(),
                            (maxElements - taken.elements()) / one.elements());
            taken = taken.then(one.times(Math.min(fitting, part.count)));
            if (fitting < part.count) {
                level = part.signature.parts;
                next = 0;
            }
        }
        return taken;
    }

    private record Part(Signature signature, long count) {}

    /** Joins signatures in order. The caller has checked that the total size fits a {@code long}. */
    static final class Builder {
        private final List<Part> parts = new ArrayList<>();

        Builder add(Signature signature, long count) {
            if (count > 0 && signature.digest.bytes() > 0) {
                boolean same = !parts.isEmpty() && parts.getLast().signature.digest.isSameAs(signature.digest);
                parts.add(new Part(signature, same ? parts.removeLast().count + count : count));
            }
            return this;
        }

        Signature build() {
            if (parts.size() == 1 && parts.getFirst().count == 1) {
                return parts.getFirst().signature;
            }
            Digest digest = Digest.EMPTY;
            for (Part part : parts) {
                digest = digest.then(part.signature.digest.times(part.count));
            }
            return new Signature(List.copyOf(parts), digest);
        }
    }
}
