package casement.intercept;

import static java.lang.constant.ConstantDescs.CD_Object;
import static java.lang.constant.ConstantDescs.CD_Throwable;
import static java.lang.constant.ConstantDescs.CD_int;
import static java.lang.constant.ConstantDescs.CD_void;
import static java.lang.constant.ConstantDescs.INIT_NAME;

import java.lang.classfile.CodeBuilder;
import java.lang.classfile.CodeElement;
import java.lang.classfile.CodeTransform;
import java.lang.classfile.Label;
import java.lang.classfile.TypeKind;
import java.lang.classfile.instruction.InvokeInstruction;
import java.lang.classfile.instruction.ReturnInstruction;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.lang.invoke.MethodType;
import java.lang.reflect.Executable;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;
import mpi.tools.Call;

/**
 * Rewrites one method's code as follows. It all stays in the one method, since a loaded class can gain no other.
 *
 * <pre>
 * Call call = Hook.enter(number, this, new Object[] {arguments});
 * try {
 *     ...the method's own code, with Hook.returned(result, call) before each return...
 * } catch (Throwable failure) {
 *     Hook.threw(failure, call);
 *     throw failure;
 * }
 * </pre>
 */
final class Advice implements CodeTransform {
    private static final ClassDesc HOOK = describe(Hook.class);
    private static final ClassDesc CALL = describe(Call.class);
    private static final MethodTypeDesc ENTER = MethodTypeDesc.of(CALL, CD_int, CD_Object, CD_Object.arrayType());
    private static final MethodTypeDesc RETURNED = MethodTypeDesc.of(CD_void, CD_Object, CALL);
    private static final MethodTypeDesc THREW = MethodTypeDesc.of(CD_void, CD_Throwable, CALL);

    private final int number;
    private final Executable method;

    /** The start and the end of each stretch of code that is inside the {@code try}. */
    private final List<Label> bounds = new ArrayList<>();

    private int callSlot;

    Advice(int number, Executable method) {
        this.number = number;
        this.method = method;
    }

    @Override
    public void atStart(CodeBuilder code) {
        code.loadConstant(number);
        if (method instanceof Method && !Modifier.isStatic(method.getModifiers())) {
            code.aload(code.receiverSlot());
        } else {
            code.aconst_null();
        }
        Class<?>[] parameters = method.getParameterTypes();
        code.loadConstant(parameters.length).anewarray(CD_Object);
        for (int i = 0; i < parameters.length; i++) {
            code.dup().loadConstant(i).loadLocal(TypeKind.from(parameters[i]), code.parameterSlot(i));
            box(code, parameters[i]);
            code.aastore();
        }
        callSlot = code.allocateLocal(TypeKind.REFERENCE);
        code.invokestatic(HOOK, "enter", ENTER).astore(callSlot);
        bounds.add(code.newBoundLabel());
    }

    @Override
    public void accept(CodeBuilder code, CodeElement element) {
        if (element instanceof InvokeInstruction invoke && initialisesThis(invoke)) {
            // The verifier lets no handler cover this instruction, or code on both sides of it.
            bounds.add(code.newBoundLabel());
            code.with(element);
            bounds.add(code.newBoundLabel());
            return;
        }
        if (element instanceof ReturnInstruction) {
            pushResult(code);
            code.aload(callSlot).invokestatic(HOOK, "returned", RETURNED);
        }
        code.with(element);
    }

    /** Handlers are tried in order, so these come after the method's own. */
    @Override
    public void atEnd(CodeBuilder code) {
        bounds.add(code.newBoundLabel());
        for (int i = 0; i < bounds.size(); i += 2) {
            code.exceptionCatchAll(bounds.get(i), bounds.get(i + 1), code.newBoundLabel());
            code.dup().aload(callSlot).invokestatic(HOOK, "threw", THREW).athrow();
        }
    }

    private boolean initialisesThis(InvokeInstruction invoke) {
        Class<?> type = method.getDeclaringClass();
        ClassDesc owner = invoke.owner().asSymbol();
        return !(method instanceof Method)
                && invoke.name().equalsString(INIT_NAME)
                && (owner.equals(describe(type)) || owner.equals(describe(type.getSuperclass())));
    }

    private void pushResult(CodeBuilder code) {
        if (!(method instanceof Method returning)) {
            code.aload(code.receiverSlot());
        } else if (returning.getReturnType() == void.class) {
            code.aconst_null();
        } else {
            if (TypeKind.from(returning.getReturnType()).slotSize() == 2) {
                code.dup2();
            } else {
                code.dup();
            }
            box(code, returning.getReturnType());
        }
    }

    private static void box(CodeBuilder code, Class<?> type) {
        if (type.isPrimitive()) {
            ClassDesc wrapper = describe(MethodType.methodType(type).wrap().returnType());
            code.invokestatic(wrapper, "valueOf", MethodTypeDesc.of(wrapper, describe(type)));
        }
    }

    private static ClassDesc describe(Class<?> type) {
        return ClassDesc.ofDescriptor(type.descriptorString());
    }
}
