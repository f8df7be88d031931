package casement.window;

import casement.error.ErrorClass;
import casement.error.MpiError;
import java.util.function.Supplier;

/** A window's name, and how reports refer to a window that has none. */
public final class WindowName implements Supplier<String> {
    private final long number;
    private volatile String given = "";

    /** @param number counts this rank's windows from 1 */
    WindowName(long number) {
        this.number = number;
    }

    long number() {
        return number;
    }

    /** The error for a call on the window once it is freed. */
    public MpiError freed() {
        return ErrorClass.WIN.error("%s has been freed", get());
    }

    /** What the user has set; empty at first. */
    public String given() {
        return given;
    }

    public void set(String name) {
        given = name;
    }

    /** A phrase such as {@code window "halo"} or {@code window #2}. */
    @Override
    public String get() {
        String name = given;
        return name.isEmpty() ? "window #" + number : "window \"" + name + "\"";
    }
}
