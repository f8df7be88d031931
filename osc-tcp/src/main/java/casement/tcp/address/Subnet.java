package casement.tcp.address;

import java.math.BigInteger;
import java.net.InetAddress;

/** The addresses that share their first {@code prefixLength} bits with {@code address}. */
public record Subnet(InetAddress address, int prefixLength) {
    public Subnet {
        int bits = bits(address);
        if (prefixLength < 0 || prefixLength > bits) {
            throw new IllegalArgumentException("prefix length " + prefixLength + " (expected: 0-" + bits + ")");
        }
    }

    /**
     * Reads {@code 10.1.0.0/16} or {@code fd00::/64}, with no name look-up.
     *
     * @throws IllegalArgumentException if the text is not of that form
     */
    public static Subnet parse(String text) {
        int slash = text.indexOf('/');
        return new Subnet(
                InetAddress.ofLiteral(text.substring(0, Math.max(slash, 0))),
                Integer.parseInt(text.substring(slash + 1)));
    }

    /** Tells whether an address, of either family, lies in this subnet. */
    public boolean contains(InetAddress other) {
        BigInteger difference = new BigInteger(1, address.getAddress()).xor(new BigInteger(1, other.getAddress()));
        return bits(other) == bits(address) && difference.bitLength() <= bits(address) - prefixLength;
    }

    private static int bits(InetAddress address) {
        return address.getAddress().length * Byte.SIZE;
    }
}
