package casement.message;

import java.util.ArrayList;
import java.util.List;
import org.agrona.collections.Long2ObjectHashMap;
import org.jspecify.annotations.Nullable;

/** The contexts that are open, or have messages or receives left, by id. */
final class Contexts {
    private final Long2ObjectHashMap<Context> byId = new Long2ObjectHashMap<>();
    private final UnexpectedStore store;
    private @Nullable Context latest;

    Contexts(UnexpectedStore store) {
        this.store = store;
    }

    /** Makes the context if there is none yet. */
    Context get(long id) {
        Context context = latest;
        return context != null && context.id() == id ? context : lookUp(id);
    }

    /** Forgets a context, with the messages that nobody received, once nothing can match in it. */
    void removeIfSpent(Context context) {
        if (context.isSpent()) {
            remove(context);
        }
    }

    List<Context> all() {
        return new ArrayList<>(byId.values());
    }

    private void remove(Context context) {
        for (Envelope left = context.unexpected.oldest(); left != null; left = context.unexpected.oldest()) {
            context.unexpected.remove(left.entry);
            store.release(left);
        }
        byId.remove(context.id());
        latest = null;
    }

    private Context lookUp(long id) {
        Context context = byId.get(id);
        if (context == null) {
            context = new Context(id);
            byId.put(id, context);
        }
        latest = context;
        return context;
    }
}
