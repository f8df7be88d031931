package mpi.junit;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Set;

/** A copy of a throwable from another process. It prints as the original did, without needing the original's class. */
final class RemoteThrowable extends Exception {
    private RemoteThrowable(String description) {
        super(description);
    }

    /** Writes the description, the frames, the suppressed throwables and the cause. */
    static void write(Throwable thrown, DataOutput out) throws IOException {
        write(thrown, out, Collections.newSetFromMap(new IdentityHashMap<>()));
    }

    private static void write(Throwable thrown, DataOutput out, Set<Throwable> written) throws IOException {
        // Causes may form a cycle, so only the first mention of a throwable is followed.
        boolean first = written.add(thrown);
        Wire.writeText(out, thrown.toString());
        StackTraceElement[] frames = thrown.getStackTrace();
        out.writeInt(frames.length);
        for (StackTraceElement frame : frames) {
            out.writeUTF(frame.getClassName());
            out.writeUTF(frame.getMethodName());
            out.writeUTF(frame.getFileName() == null ? "" : frame.getFileName());
            out.writeInt(frame.getLineNumber());
        }
        Throwable[] suppressed = first ? thrown.getSuppressed() : new Throwable[0];
        out.writeInt(suppressed.length);
        for (Throwable other : suppressed) {
            write(other, out, written);
        }
        Throwable cause = first ? thrown.getCause() : null;
        out.writeBoolean(cause != null);
        if (cause != null) {
            write(cause, out, written);
        }
    }

    static RemoteThrowable read(DataInput in) throws IOException {
        RemoteThrowable copy = new RemoteThrowable(Wire.readText(in));
        StackTraceElement[] frames = new StackTraceElement[in.readInt()];
        for (int i = 0; i < frames.length; i++) {
            String type = in.readUTF();
            String method = in.readUTF();
            String file = in.readUTF();
            frames[i] = new StackTraceElement(type, method, file.isEmpty() ? null : file, in.readInt());
        }
        copy.setStackTrace(frames);
        for (int left = in.readInt(); left > 0; left--) {
            copy.addSuppressed(read(in));
        }
        if (in.readBoolean()) {
            copy.initCause(read(in));
        }
        return copy;
    }

    @Override
    @SuppressWarnings("OverrideThrowableToString") // The message already starts with the original's class.
    public String toString() {
        return String.valueOf(getMessage());
    }
}
