package casement.message;

import static casement.message.Messenger.ANY_SOURCE;
import static casement.message.Messenger.ANY_TAG;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Predicate;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Compares the queue with a list that is searched from its start. */
class MatchQueueTest {
    private static final int STEPS = 20_000;
    private static final int STEPS_PER_TIDE = 500;

    private static final class Item {
        final MatchQueue.Entry<Item> entry = new MatchQueue.Entry<>(this);
        final int source;
        final int tag;

        Item(Random random, boolean wildcards) {
            source = wildcards && random.nextInt(6) == 0 ? ANY_SOURCE : random.nextInt(5);
            tag = wildcards && random.nextInt(6) == 0 ? ANY_TAG : Integer.MAX_VALUE - random.nextInt(12);
        }

        boolean takes(Item message) {
            return (source == ANY_SOURCE || source == message.source) && (tag == ANY_TAG || tag == message.tag);
        }
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3})
    void aMessageFindsTheOldestReceiveThatTakesIt(long seed) {
        compareWithModel(new Random(seed), true);
    }

    @ParameterizedTest
    @ValueSource(longs = {4, 5, 6})
    void aReceiveFindsTheOldestMessageThatItTakes(long seed) {
        compareWithModel(new Random(seed), false);
    }

    /** The queue grows and empties in turns, so that its indexes are built, kept up and dropped many times. */
    private static void compareWithModel(Random random, boolean holdsReceives) {
        MatchQueue<Item> queue = new MatchQueue<>();
        List<Item> model = new ArrayList<>();
        for (int step = 0; step < STEPS; step++) {
            boolean growing = step / STEPS_PER_TIDE % 2 == 0;
            if (random.nextInt(10) < (growing ? 7 : 1)) {
                Item item = new Item(random, holdsReceives);
                queue.add(item.entry, item.source, item.tag);
                model.add(item);
                continue;
            }
            Item key = new Item(random, !holdsReceives);
            Predicate<Item> matches = holdsReceives ? item -> item.takes(key) : key::takes;
            Item found =
                    holdsReceives ? queue.findReceive(key.source, key.tag) : queue.findMessage(key.source, key.tag);
            assertThat(found).isSameAs(model.stream().filter(matches).findFirst().orElse(null));

            Item leaving = found != null || model.isEmpty() ? found : model.get(random.nextInt(model.size()));
            if (leaving != null) {
                queue.remove(leaving.entry);
                model.remove(leaving);
            }
            assertThat(queue.oldest()).isSameAs(model.isEmpty() ? null : model.getFirst());
        }
    }
}
