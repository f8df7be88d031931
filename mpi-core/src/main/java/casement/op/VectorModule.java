package casement.op;

import java.util.Optional;

/**
 * Makes the incubating Vector API available in a JVM that was started without it.
 *
 * <p>{@code --add-modules} would print a warning and slow every start. The launcher passes
 * {@code --add-exports=java.base/jdk.internal.module=ALL-UNNAMED} instead, and this class loads the module when it is
 * first wanted. With neither option, the scalar kernels do all the work.
 */
final class VectorModule {
    private static final String NAME = "jdk.incubator.vector";

    private VectorModule() {}

    /** Returns whether the Vector API can now be used. */
    static boolean load() {
        Optional<Module> module = ModuleLayer.boot().findModule(NAME).or(VectorModule::loadLate);
        module.ifPresent(VectorModule.class.getModule()::addReads);
        return module.isPresent();
    }

    private static Optional<Module> loadLate() {
        try {
            Class<?> modules = Class.forName("jdk.internal.module.Modules");
            return Optional.of((Module) modules.getMethod("loadModule", String.class).invoke(null, NAME));
        } catch (ReflectiveOperationException notExportedOrNotInstalled) {
            return Optional.empty();
        }
    }
}
