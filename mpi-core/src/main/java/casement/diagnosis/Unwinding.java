package casement.diagnosis;

import java.io.IOException;
import java.io.InputStream;
import java.lang.StackWalker.StackFrame;
import java.lang.classfile.ClassFile;
import java.lang.classfile.CodeElement;
import java.lang.classfile.Instruction;
import java.lang.classfile.MethodModel;
import java.lang.classfile.Opcode;
import java.lang.classfile.attribute.CodeAttribute;
import java.lang.classfile.instruction.ExceptionCatch;
import java.lang.classfile.instruction.InvokeInstruction;
import java.lang.classfile.instruction.LoadInstruction;
import java.lang.classfile.instruction.StoreInstruction;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/**
 * Tells whether the calling thread is cleaning up after an exception, which Java gives {@code close} no way to ask.
 * Compilers emit the clean-up of try-with-resources and {@code finally} twice, and the copy for an exception is:
 *
 * <pre>
 * handler:  astore n
 *           ...          the clean-up
 *           aload n
 *           athrow
 * </pre>
 *
 * So it is enough to see where in their methods the callers are. That takes reading class files, which is slow.
 */
public final class Unwinding {
    /** Reaches past the library's frames, and a few of the program's own that wrap a window. */
    private static final int MAX_DEPTH = 16;

    private Unwinding() {}

    /** False also if the callers' class files cannot be read, or an agent has rewritten them. */
    public static boolean isUnderWay() {
        List<StackFrame> stack =
                StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE)
                        .walk(frames -> frames.limit(MAX_DEPTH).toList());
        for (int depth = 1; depth < stack.size(); depth++) {
            if (isInHandler(stack.get(depth), stack.get(depth - 1).getMethodName())) {
                return true;
            }
        }
        return false;
    }

    private static boolean isInHandler(StackFrame frame, String callee) {
        String path = "/" + frame.getClassName().replace('.', '/') + ".class";
        try (InputStream file = frame.getDeclaringClass().getResourceAsStream(path)) {
            if (file == null) {
                return false;
            }
            for (MethodModel method : ClassFile.of().parse(file.readAllBytes()).methods()) {
                if (method.methodName().equalsString(frame.getMethodName())
                        && method.methodType().equalsString(frame.getDescriptor())
                        && method.code().orElse(null) instanceof CodeAttribute code) {
                    return isInHandler(code, frame.getByteCodeIndex(), callee);
                }
            }
            return false;
        } catch (IOException | IllegalArgumentException unreadable) {
            return false;
        }
    }

    private static boolean isInHandler(CodeAttribute code, int position, String callee) {
        NavigableMap<Integer, Instruction> instructions = byPosition(code);
        if (!(instructions.get(position) instanceof InvokeInstruction call && call.name().equalsString(callee))) {
            return false;
        }
        for (ExceptionCatch handler : code.exceptionHandlers()) {
            int start = code.labelToBci(handler.handler());
            if (start < position
                    && instructions.get(start) instanceof StoreInstruction thrown
                    && position < rethrowOf(thrown.slot(), instructions.tailMap(start, false))) {
                return true;
            }
        }
        return false;
    }

    /** Where the exception in this variable is thrown again, or -1 if the variable is put to another use first. */
    private static int rethrowOf(int slot, NavigableMap<Integer, Instruction> following) {
        boolean loaded = false;
        for (Map.Entry<Integer, Instruction> entry : following.entrySet()) {
            Instruction instruction = entry.getValue();
            if (loaded && instruction.opcode() == Opcode.ATHROW) {
                return entry.getKey();
            }
            if (instruction instanceof StoreInstruction store && store.slot() == slot) {
                break;
            }
            loaded = instruction instanceof LoadInstruction load && load.slot() == slot;
        }
        return -1;
    }

    private static NavigableMap<Integer, Instruction> byPosition(CodeAttribute code) {
        NavigableMap<Integer, Instruction> instructions = new TreeMap<>();
        int position = 0;
        for (CodeElement element : code) {
            if (element instanceof Instruction instruction) {
                instructions.put(position, instruction);
                position += instruction.sizeInBytes();
            }
        }
        return instructions;
    }
}
