package casement.tcp;

import static org.assertj.core.api.Assertions.assertThat;

import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.UnpooledByteBufAllocator;
import io.netty.util.ResourceLeakDetector;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Runs a test class under Netty's paranoid leak detector, and fails it if any buffer was dropped or kept. */
public final class NoLeaks implements BeforeAllCallback, AfterAllCallback {
    private static final UnpooledByteBufAllocator ALLOCATOR = UnpooledByteBufAllocator.DEFAULT;
    private static final Logger DETECTOR_LOG = Logger.getLogger(ResourceLeakDetector.class.getName());

    private final List<String> leaks = new CopyOnWriteArrayList<>();
    private long bytesBefore;

    @Override
    public void beforeAll(ExtensionContext context) {
        ResourceLeakDetector.setLevel(ResourceLeakDetector.Level.PARANOID);
        ByteBufUtil.setLeakListener((type, records) -> leaks.add(records));
        DETECTOR_LOG.setLevel(Level.SEVERE);
        DETECTOR_LOG.setUseParentHandlers(false);
        bytesBefore = ALLOCATOR.metric().usedDirectMemory();
    }

    /** The detector reports only after a collection, so one deliberate leak shows when it has had its chance. */
    @Override
    public void afterAll(ExtensionContext context) {
        assertThat(ALLOCATOR.metric().usedDirectMemory()).as("native bytes held").isEqualTo(bytesBefore);
        String canary = "deliberate leak after " + context.getDisplayName();
        ALLOCATOR.directBuffer(1).touch(canary);
        Await.until(
                "the detector finds the deliberate leak",
                () -> {
                    System.gc();
                    ALLOCATOR.directBuffer(1).release();
                    return leaks.stream().anyMatch(records -> records.contains(canary));
                });
        assertThat(leaks).hasSize(1);
    }
}
