package casement.tcp.connection;

import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelPromise;
import io.netty.channel.DefaultChannelPromise;
import io.netty.channel.IoEventLoop;
import io.netty.channel.IoHandle;
import io.netty.channel.IoHandler;
import io.netty.channel.IoHandlerContext;
import io.netty.channel.IoRegistration;
import io.netty.channel.nio.NioIoHandler;
import io.netty.util.concurrent.AbstractScheduledEventExecutor;
import io.netty.util.concurrent.Future;
import io.netty.util.concurrent.Promise;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.SelectionKey;
import java.util.ArrayDeque;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * A Netty event loop with no thread of its own: it belongs to whichever thread holds the engine's lock. Handing a frame
 * to another thread would double a round trip, and Netty's {@code ManualIoEventLoop} cannot change its owner.
 *
 * <p>Only {@link #await}, {@link #wake} and {@link #changed} may be called without the lock. A thread in {@code await}
 * handles nothing: it borrows the selector to sleep on, and because readiness is level-triggered the next {@link
 * #runNow} sees it again.
 */
public final class LockedEventLoop extends AbstractScheduledEventExecutor implements IoEventLoop {
    private static final long NO_DEADLINE = -1;

    private static final IoHandlerContext NEVER_BLOCK =
            new IoHandlerContext() {
                @Override
                public boolean canBlock() {
                    return false;
                }

                @Override
                public long delayNanos(long currentTimeNanos) {
                    return 0;
                }

                @Override
                public long deadlineNanos() {
                    return NO_DEADLINE;
                }
            };

    /** How often a thread finds the selector taken before it counts as spinning, and sends the sleeper away. */
    private static final int PATIENCE = 2;

    private final BooleanSupplier holdsLock;
    private final IoHandler handler;
    private final ArrayDeque<Runnable> tasks = new ArrayDeque<>();
    private final Promise<Void> termination = newPromise();
    private final AtomicBoolean selectorTaken = new AtomicBoolean();
    private final AtomicBoolean wakeRequested = new AtomicBoolean();

    /** The first listener's registration, which leads to the selector even after Netty has rebuilt it. */
    private volatile @Nullable IoRegistration anchor;

    private volatile boolean armed;
    private long longestSleepNanos;
    private int timesTaken;

    /** Makes a loop whose owner is the thread for which {@code holdsLock} is true. */
    public LockedEventLoop(BooleanSupplier holdsLock) {
        this.holdsLock = holdsLock;
        handler = NioIoHandler.newFactory().newHandler(this);
        handler.initialize();
    }

    /** Handles the channels that are ready, then timers and tasks, and returns how many there were. */
    public int runNow() {
        if (!selectorTaken.compareAndSet(false, true)) {
            // The sleeper leaves by itself when anything is ready, but every packet that we read first would stir it.
            if (++timesTaken == PATIENCE) {
                wake();
            }
            return runTasks();
        }
        int work;
        try {
            work = handler.run(NEVER_BLOCK);
        } finally {
            selectorTaken.set(false);
        }
        // Input comes first, so that a pause of this process is not taken for a peer's silence.
        if (nextScheduledTaskDeadlineNanos() != NO_DEADLINE) {
            fetchFromScheduledTaskQueue(tasks);
        }
        return work + runTasks();
    }

    /** Prepares for {@link #await}, which will end in time for the next timer. */
    public void arm() {
        long deadline = nextScheduledTaskDeadlineNanos();
        long untilTimer = deadline == NO_DEADLINE ? Long.MAX_VALUE : deadline - ticker().nanoTime();
        longestSleepNanos = tasks.isEmpty() ? untilTimer : 0;
        timesTaken = 0;
        armed = true;
    }

    /** Blocks until a channel is ready, a timer is due, {@link #wake} is called or the time is up. */
    public void await(long nanos) {
        long limit = Math.min(nanos, longestSleepNanos);
        if (limit > 0 && selectorTaken.compareAndSet(false, true)) {
            try {
                // The flag outlives a wake-up of the selector that another thread's runNow has used up.
                if (!wakeRequested.get()) {
                    anchorKey().selector().select(ready -> {}, limit == Long.MAX_VALUE ? 0 : ceilMillis(limit));
                }
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            } finally {
                selectorTaken.set(false);
            }
        }
        armed = false;
        wakeRequested.set(false);
    }

    /** Makes the current or the next {@link #await} return. */
    public void wake() {
        if (!wakeRequested.getAndSet(true) && selectorTaken.get()) {
            anchorKey().selector().wakeup();
        }
    }

    /** Says that timers, interests or memory have changed, which a thread that is already asleep would not notice. */
    public void changed() {
        if (armed) {
            wake();
        }
    }

    @Override
    public boolean inEventLoop(Thread thread) {
        return thread.equals(Thread.currentThread()) && holdsLock.getAsBoolean();
    }

    @Override
    public void execute(Runnable task) {
        if (!inEventLoop()) {
            throw new IllegalStateException("a channel was used without the engine's lock");
        }
        tasks.add(task);
        changed();
    }

    @Override
    public Future<IoRegistration> register(IoHandle handle) {
        try {
            IoRegistration registration = handler.register(handle);
            if (anchor == null) {
                anchor = registration;
            }
            changed();
            return newSucceededFuture(registration);
        } catch (Exception e) {
            return newFailedFuture(e);
        }
    }

    @Override
    @SuppressWarnings("deprecation") // Channels still register themselves this way.
    public ChannelFuture register(Channel channel) {
        return register(channel, new DefaultChannelPromise(channel, this));
    }

    @Override
    @SuppressWarnings("deprecation")
    public ChannelFuture register(Channel channel, ChannelPromise promise) {
        channel.unsafe().register(this, promise);
        return promise;
    }

    @Override
    public boolean isCompatible(Class<? extends IoHandle> handleType) {
        return handler.isCompatible(handleType);
    }

    @Override
    public boolean isIoType(Class<? extends IoHandler> handlerType) {
        return handlerType.isInstance(handler);
    }

    @Override
    public IoEventLoop next() {
        return this;
    }

    @Override
    public IoEventLoop parent() {
        return this;
    }

    /** Closes every channel and the selector. No thread may be in {@link #await}. */
    @Override
    @SuppressWarnings("deprecation")
    public void shutdown() {
        if (termination.trySuccess(null)) {
            handler.prepareToDestroy();
            runTasks();
            cancelScheduledTasks();
            handler.destroy();
        }
    }

    @Override
    public Future<?> shutdownGracefully(long quietPeriod, long timeout, TimeUnit unit) {
        shutdown();
        return termination;
    }

    @Override
    public Future<?> terminationFuture() {
        return termination;
    }

    @Override
    public boolean isShuttingDown() {
        return termination.isDone();
    }

    @Override
    public boolean isShutdown() {
        return termination.isDone();
    }

    @Override
    public boolean isTerminated() {
        return termination.isDone();
    }

    @Override
    public boolean awaitTermination(long timeout, TimeUnit unit) throws InterruptedException {
        return termination.await(timeout, unit);
    }

    private int runTasks() {
        int count = 0;
        for (Runnable task = tasks.poll(); task != null; task = tasks.poll()) {
            task.run();
            count++;
        }
        return count;
    }

    private SelectionKey anchorKey() {
        return Objects.requireNonNull(anchor, "nothing is registered").attachment();
    }

    private static long ceilMillis(long nanos) {
        return Math.ceilDiv(nanos, TimeUnit.MILLISECONDS.toNanos(1));
    }
}
