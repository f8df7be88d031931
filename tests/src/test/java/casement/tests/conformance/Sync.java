package casement.tests.conformance;

import mpi.Group;
import mpi.MPI;
import mpi.Win;

/** The ways to open and close an epoch in which every rank may access every rank. */
enum Sync {
    FENCE,
    POST_START,
    LOCK,
    LOCK_ALL;

    void open(Win win) {
        switch (this) {
            case FENCE -> win.fence(0);
            case POST_START -> {
                try (Group all = win.getGroup()) {
                    win.post(all, 0);
                    win.start(all, 0);
                }
            }
            case LOCK -> {
                for (int target = 0; target < MPI.COMM_WORLD.getSize(); target++) {
                    win.lock(MPI.LOCK_SHARED, target, 0);
                }
            }
            case LOCK_ALL -> win.lockAll(0);
        }
    }

    /** Makes every call that closing takes, even if one of them reports the error of an earlier operation. */
    void close(Win win) {
        switch (this) {
            case FENCE -> win.fence(MPI.MODE_NOSUCCEED);
            case POST_START -> {
                try {
                    win.complete();
                } finally {
                    win.waitFor();
                }
            }
            case LOCK -> unlockDownFrom(MPI.COMM_WORLD.getSize() - 1, win);
            case LOCK_ALL -> win.unlockAll();
        }
    }

    private static void unlockDownFrom(int target, Win win) {
        if (target >= 0) {
            try {
                win.unlock(target);
            } finally {
                unlockDownFrom(target - 1, win);
            }
        }
    }
}
