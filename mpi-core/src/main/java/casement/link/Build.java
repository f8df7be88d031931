package casement.link;

import casement.error.ErrorClass;
import java.io.IOException;
import java.net.URI;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.Enumeration;
import java.util.Objects;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/**
 * What two ranks must have in common before a transport links them. A version does not tell snapshots apart, so the
 * identity also holds a checksum of the classes that define frames and layouts.
 */
public final class Build {
    private static final String PACKAGES = "casement/";
    private static final String CLASS = ".class";
    private static final String IN_JAR = "jar:";
    private static final String ENTRY = "!/";

    private Build() {}

    /** One line that is equal on ranks which have the same core, and the same jar of this transport's class. */
    public static String identity(Class<?> transport) {
        String version = Objects.requireNonNullElse(Build.class.getPackage().getImplementationVersion(), "unreleased");
        String code = Integer.toHexString(checksum(Build.class) + checksum(transport));
        return version + " (build " + code + ", " + ByteOrder.nativeOrder() + ")";
    }

    /** The sum of the CRCs of the library's classes in a jar, which lists them, so that none has to be read. */
    static int checksum(Path jar) throws IOException {
        int sum = 0;
        try (ZipFile zip = new ZipFile(jar.toFile())) {
            for (Enumeration<? extends ZipEntry> entries = zip.entries(); entries.hasMoreElements(); ) {
                ZipEntry entry = entries.nextElement();
                if (entry.getName().startsWith(PACKAGES) && entry.getName().endsWith(CLASS)) {
                    sum += (int) entry.getCrc();
                }
            }
        }
        return sum;
    }

    /**
     * Classes from anywhere but a jar file, such as this project's own build directories, go by their version alone.
     */
    private static int checksum(Class<?> member) {
        // Not its code source: under java -jar the library is on the boot class path, where it has none.
        String location = String.valueOf(member.getResource(member.getSimpleName() + CLASS));
        if (!location.startsWith(IN_JAR + "file:")) {
            return 0;
        }
        try {
            return checksum(Path.of(URI.create(location.substring(IN_JAR.length(), location.indexOf(ENTRY)))));
        } catch (IOException e) {
            throw ErrorClass.OTHER.error("cannot read Casement's classes in %s: %s", location, e);
        }
    }
}
