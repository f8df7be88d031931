package casement.tests.hang;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import casement.tests.Run;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.channels.FileChannel.MapMode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import mpi.Comparison;
import mpi.Datatype;
import mpi.Group;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Op;
import mpi.UserFunction;
import mpi.Win;

/** Programs that hang, or only seem to. Each prints "done" on every rank if it comes to its end. */
enum Scenario {
    /** Rank 1 receives what nobody sends, while the others fence. */
    MISSED_FENCE {
        @Override
        void run() {
            Win halo = window("halo");
            halo.fence(0);
            if (rank() == 1) {
                MPI.COMM_WORLD.recv(new int[1], 1, MPI.INT, 0, 7);
            }
            halo.fence(0);
        }
    },
    FENCE_AGAINST_BARRIER {
        @Override
        void run() {
            Win halo = window("halo");
            Intracomm rows = MPI.COMM_WORLD.dup();
            rows.setName("rows");
            if (rank() == 0) {
                halo.fence(0);
            } else {
                rows.iBarrier().waitFor();
            }
        }
    },
    /** Ranks 0 to 2 each hold their own lock and want the next one's. Rank 3 queues behind them. */
    LOCK_CYCLE {
        @Override
        void run() {
            Win accounts = window("accounts");
            if (rank() < 3) {
                accounts.lock(MPI.LOCK_EXCLUSIVE, rank(), 0);
            }
            MPI.COMM_WORLD.barrier();
            int next = rank() < 3 ? (rank() + 1) % 3 : 0;
            accounts.lock(MPI.LOCK_EXCLUSIVE, next, 0);
            accounts.fetchAndAdd(next, 0, 1);
        }
    },
    WORD_THAT_NOBODY_SETS {
        @Override
        void run() {
            Win flags = window("flags");
            if (rank() == 0) {
                flags.waitUntil(0, Comparison.EQ, 1);
            }
        }
    },
    RECEIVE_FROM_SELF {
        @Override
        void run() {
            MPI.COMM_WORLD.recv(new int[1], 1, MPI.INT, rank(), 3);
        }
    },
    /**
     * Rank 1 finalizes with the lock that rank 0 wants. No other thread of rank 0 could help, so one may as well exist.
     */
    ABANDONED_LOCK {
        @Override
        void run() {
            later(() -> {}, Duration.ofDays(1));
            Win table = window("table");
            if (rank() == 1) {
                table.lockAll(0);
                table.fetchAndAdd(0, 0, 1);
            }
            MPI.COMM_WORLD.barrier();
            if (rank() == 0) {
                table.lock(MPI.LOCK_EXCLUSIVE, 0, 0);
            }
        }
    },
    /** Rank 1 finalizes, while rank 0 is in the call that the property "call" names. */
    EARLY_FINALIZE {
        @Override
        void run() {
            Win halo = window("halo");
            Group other = MPI.COMM_WORLD.getGroup().incl(new int[] {1});
            if (rank() == 1) {
                return;
            }
            switch (System.getProperty("call")) {
                case "Win.fence" -> halo.fence(0);
                case "Win.free" -> halo.free();
                case "Win.start" -> halo.start(other, 0);
                case "Win.waitFor" -> {
                    halo.post(other, 0);
                    halo.waitFor();
                }
                case "Comm.barrier" -> MPI.COMM_WORLD.barrier();
                default -> MPI.COMM_WORLD.recv(new int[1], 1, MPI.INT, 1, 0);
            }
        }
    },
    /** Each rank sends first, and too much to be buffered. */
    HEAD_TO_HEAD {
        @Override
        void run() {
            MPI.COMM_WORLD.send(new byte[8 << 20], 8 << 20, MPI.BYTE, 1 - rank(), 5);
        }
    },
    FREE_AGAINST_FENCE {
        @Override
        void run() {
            Win halo = window("halo");
            if (rank() == 0) {
                halo.fence(0);
            } else {
                halo.free();
            }
        }
    },
    /** Rank 1 survives its error, so the job ends with that of rank 0. */
    CLOSE_AGAINST_FENCE {
        @Override
        void run() {
            Win halo = window("halo");
            if (rank() == 0) {
                halo.fence(0);
            } else {
                printFailureOf(halo::close);
            }
        }
    },
    /** The other ranks hold rank 0's lock, which rank 0 wants, until the file that the property "go" names exists. */
    HELD_LOCK {
        @Override
        void run() {
            Win table = window("table");
            if (rank() > 0) {
                table.lock(MPI.LOCK_SHARED, 0, 0);
                table.fetchAndAdd(0, 0, 1);
            }
            MPI.COMM_WORLD.barrier();
            if (rank() == 0) {
                System.out.println("ready");
                table.lock(MPI.LOCK_EXCLUSIVE, 0, 0);
            }
            awaitGo();
            table.unlock(0);
        }
    },

    SLOW_RANK {
        @Override
        void run() {
            try (Win _ = window("slow")) {
                if (rank() == 1) {
                    pause(LONG);
                }
            }
        }
    },
    /** For THREAD_MULTIPLE. All main threads are blocked, one of them in close, until another thread sends. */
    LATE_THREAD {
        @Override
        void run() {
            try (Win _ = window("late")) {
                if (rank() == 0) {
                    MPI.COMM_WORLD.recv(new int[1], 1, MPI.INT, 1, 0);
                } else {
                    later(() -> MPI.COMM_WORLD.send(new int[1], 1, MPI.INT, 0, 0));
                }
            }
        }
    },
    LATE_STORE {
        @Override
        void run() {
            Win flags = window("flags");
            if (rank() == 0) {
                MemorySegment word = flags.memory();
                later(() -> {
                    word.set(JAVA_LONG, 0, 1);
                    VarHandle.fullFence();
                });
                flags.waitUntil(0, Comparison.EQ, 1);
            }
        }
    },
    /** The function of a nonblocking reduction runs on a thread of the library while every rank waits. */
    SLOW_USER_FUNCTION {
        @Override
        void run() {
            UserFunction slow =
                    new UserFunction() {
                        @Override
                        public void call(ByteBuffer in, ByteBuffer inOut, int count, Datatype type) {
                            pause(LONG);
                        }
                    };
            MPI.COMM_WORLD
                    .iReduce(MPI.newIntBuffer(1), MPI.newIntBuffer(1), 1, MPI.INT, new Op(slow, true), 0)
                    .waitFor();
        }
    },
    /** Every rank waits for a word that a process outside the job sets in the file that "word" names. */
    STORE_FROM_OUTSIDE {
        @Override
        void run() {
            try (FileChannel file = FileChannel.open(Path.of(System.getProperty("word")), READ, WRITE);
                    Win flags =
                            new Win(
                                    file.map(MapMode.READ_WRITE, 0, Long.BYTES).order(ByteOrder.nativeOrder()),
                                    Long.BYTES,
                                    1,
                                    MPI.INFO_NULL,
                                    MPI.COMM_WORLD)) {
                System.out.println("ready");
                flags.waitUntil(0, Comparison.NE, 0);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    },
    /** Rank 1 says its process id and receives. Once the file "go" exists, rank 0 sends, and waits for the answer. */
    ECHO {
        @Override
        void run() {
            if (rank() == 0) {
                awaitGo();
                MPI.COMM_WORLD.send(new int[1], 1, MPI.INT, 1, 0);
            } else {
                System.out.println(ProcessHandle.current().pid());
            }
            MPI.COMM_WORLD.recv(new int[1], 1, MPI.INT, 1 - rank(), 0);
            if (rank() == 1) {
                MPI.COMM_WORLD.send(new int[1], 1, MPI.INT, 0, 0);
            }
        }
    },
    /** Over a slow link, the sender is in Finalize long before the message has left its kernel. */
    LARGE_MESSAGE {
        @Override
        void run() {
            ByteBuffer data = MPI.newByteBuffer(200_000);
            if (rank() == 0) {
                MPI.COMM_WORLD.send(data, data.capacity(), MPI.BYTE, 1, 0);
            } else {
                MPI.COMM_WORLD.recv(data, data.capacity(), MPI.BYTE, 0, 0);
            }
        }
    },

    /** In this and the next, a thread that sleeps on could still call MPI for all that the library knows. */
    THROW_AGAINST_BARRIER {
        @Override
        void run() {
            later(() -> {}, Duration.ofDays(1));
            try (Win _ = window("outer");
                    Win _ = window("inner")) {
                failOnRank1();
                MPI.COMM_WORLD.barrier();
            }
        }
    },
    THROW_AGAINST_RECEIVE {
        @Override
        void run() {
            later(() -> {}, Duration.ofDays(1));
            Win window = window("outer");
            try (Owner _ = new Owner(window)) {
                failOnRank1();
                MPI.COMM_WORLD.recv(new int[1], 1, MPI.INT, 1, 0);
            }
        }
    },
    /** The exception is slow to come out, and the fence's error must not overtake it. */
    THROW_AGAINST_FENCE {
        @Override
        void run() {
            try (Win _ = window("outermost");
                    Win _ = window("outer");
                    Win inner = window("inner")) {
                inner.fence(0);
                failOnRank1();
                inner.fence(0);
            } catch (IllegalStateException e) {
                pause(LONG);
                throw e;
            }
        }
    },
    THROW_IN_AN_EPOCH {
        @Override
        void run() {
            try (Win _ = window("outer");
                    Win inner = window("inner")) {
                inner.fence(0);
                inner.put(new long[1], 1, MPI.LONG, 0, 0, 1, MPI.LONG);
                failOnRank1();
                inner.fence(0);
            }
        }
    },
    /** No exception: rank 1 closes too early, and goes on when that fails. */
    EARLY_CLOSE {
        @Override
        void run() {
            MPI.COMM_WORLD.setErrhandler(MPI.ERRORS_RETURN);
            Win early = window("early");
            early.setErrhandler(MPI.ERRORS_RETURN);
            if (rank() == 1) {
                printFailureOf(early::close);
                printFailureOf(() -> early.lock(MPI.LOCK_SHARED, 0, 0));
            }
            MPI.COMM_WORLD.barrier();
            early.close();
        }
    };

    private record Owner(Win window) implements AutoCloseable {
        @Override
        public void close() {
            window.close();
        }
    }

    /** Twice as long as it takes to find a deadlock. */
    static final Duration LONG = Duration.ofSeconds(4);

    abstract void run();

    /** Takes the scenario and the thread level. */
    public static void main(String[] args) {
        MPI.InitThread(args, Integer.parseInt(args[1]));
        valueOf(args[0]).run();
        MPI.Finalize();
        System.out.println("done");
    }

    /** The ranks' command. They mostly wait, so they are spared the optimising compiler. */
    List<String> command(int threadLevel, String... jvmOptions) {
        List<String> command = new ArrayList<>(List.of(Run.BRIEF_JIT, "-cp", Run.CLASS_PATH));
        command.addAll(List.of(jvmOptions));
        command.addAll(List.of(Scenario.class.getName(), name(), Integer.toString(threadLevel)));
        return command;
    }

    ProcessBuilder process(String mpirunOptions, int threadLevel, String... jvmOptions) {
        ProcessBuilder mpirun = Run.mpirunProcess((mpirunOptions + " java").split(" "));
        mpirun.command().addAll(command(threadLevel, jvmOptions));
        return mpirun;
    }

    Run.Started start(String mpirunOptions, int threadLevel, String... jvmOptions) {
        return new Run.Started(process(mpirunOptions, threadLevel, jvmOptions));
    }

    static int rank() {
        return MPI.COMM_WORLD.getRank();
    }

    static Win window(String name) {
        Win window = Win.allocate(Long.BYTES, 1, MPI.INFO_NULL, MPI.COMM_WORLD);
        window.setName(name);
        return window;
    }

    static void awaitGo() {
        while (!Files.exists(Path.of(System.getProperty("go")))) {
            pause(Duration.ofMillis(50));
        }
    }

    static void failOnRank1() {
        if (rank() == 1) {
            throw new IllegalStateException("the real cause");
        }
    }

    static void printFailureOf(Runnable call) {
        try {
            call.run();
        } catch (MPIException e) {
            System.out.println(e.getMessage());
        }
    }

    static void later(Runnable action) {
        later(action, LONG);
    }

    static void later(Runnable action, Duration delay) {
        Thread.ofVirtual()
                .start(() -> {
                    pause(delay);
                    action.run();
                });
    }

    static void pause(Duration time) {
        try {
            Thread.sleep(time);
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }
}
