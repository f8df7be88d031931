package casement.link;

import casement.error.ErrorClass;
import java.io.IOException;
import java.net.URISyntaxException;
import java.net.URL;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Enumeration;
import java.util.Objects;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/**
 * What two ranks must have in common before a transport links them. A version does not tell snapshots apart, so the
 * identity also holds a checksum of the classes that define frames and layouts.
 */
public final class Build {
    private static final String PACKAGES = "casement/";
    private static final String CLASS = ".class";

    private Build() {}

    /** One line that is equal on ranks which have the same core, and the same jar of this transport's class. */
    public static String identity(Class<?> transport) {
        String version = Objects.requireNonNullElse(Build.class.getPackage().getImplementationVersion(), "unreleased");
        String code = Integer.toHexString(checksum(Build.class) + checksum(transport));
        return version + " (build " + code + ", " + ByteOrder.nativeOrder() + ")";
    }

    /** The sum of the CRCs of the library's classes in a jar or a directory. A jar lists them, which spares reading. */
    static int checksum(Path classes) throws IOException {
        int sum = 0;
        if (Files.isDirectory(classes)) {
            try (Stream<Path> files = Files.walk(classes.resolve(PACKAGES))) {
                for (Path file : files.toList()) {
                    sum += file.toString().endsWith(CLASS) ? crc(file) : 0;
                }
            }
            return sum;
        }
        try (ZipFile jar = new ZipFile(classes.toFile())) {
            for (Enumeration<? extends ZipEntry> entries = jar.entries(); entries.hasMoreElements(); ) {
                ZipEntry entry = entries.nextElement();
                sum +=
                        entry.getName().startsWith(PACKAGES) && entry.getName().endsWith(CLASS)
                                ? (int) entry.getCrc()
                                : 0;
            }
        }
        return sum;
    }

    /** Classes from anywhere but a file, such as a jar inside a jar, are known by their version alone. */
    private static int checksum(Class<?> member) {
        URL location = member.getProtectionDomain().getCodeSource().getLocation();
        try {
            return location != null && location.getProtocol().equals("file") ? checksum(Path.of(location.toURI())) : 0;
        } catch (IOException | URISyntaxException e) {
            throw ErrorClass.OTHER.error("cannot read Casement's classes in %s: %s", location, e);
        }
    }

    private static int crc(Path file) throws IOException {
        CRC32 crc = new CRC32();
        crc.update(Files.readAllBytes(file));
        return (int) crc.getValue();
    }
}
