package casement.message;

import casement.link.Engine;
import casement.link.Operation;
import casement.link.Wait;
import casement.link.Waiting;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * The wait for the first of several operations of any kind. It listens, so a pass of the engine visits none of them.
 */
public final class AnyOperation implements Wait, Runnable {
    private final List<Operation> operations;
    private boolean announced = true;
    private boolean over;

    private AnyOperation(List<Operation> operations) {
        this.operations = operations;
    }

    /** Waits until one of the operations, none of which is over yet, completes. Needs the lock. */
    public static void await(Engine engine, List<Operation> operations) {
        AnyOperation wait = new AnyOperation(operations);
        for (Operation operation : operations) {
            operation.whenDone(wait);
            wait.announced &= operation.isAnnounced();
        }
        engine.await(wait);
        for (Operation operation : operations) {
            operation.whenDone(null);
        }
    }

    @Override
    public void run() {
        over = true;
    }

    @Override
    public boolean isOver() {
        return over;
    }

    @Override
    public boolean isAnnounced() {
        return announced;
    }

    @Override
    public Waiting describe() {
        Set<Integer> ranks = new LinkedHashSet<>();
        boolean anyRank = false;
        for (Operation operation : operations) {
            List<Integer> awaited = operation.describe().ranks();
            anyRank |= awaited.isEmpty();
            ranks.addAll(awaited);
        }
        String first = operations.getFirst().describe().what();
        String what = operations.size() == 1 ? first : "any of " + operations.size() + " requests, such as " + first;
        return new Waiting(what, anyRank ? List.of() : List.copyOf(ranks), null);
    }

    /** A message that can never complete is no error while another operation may: the program can still cancel it. */
    @Override
    public void stalled() {
        boolean allHopeless = true;
        for (Operation operation : operations) {
            if (operation instanceof MessageOperation message) {
                allHopeless = allHopeless && message.whyHopeless() != null;
            } else {
                allHopeless = false;
                operation.stalled();
            }
        }
        if (allHopeless) {
            operations.getFirst().stalled();
        }
    }
}
