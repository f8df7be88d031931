package casement.protocol;

import java.util.ArrayList;
import java.util.List;
import org.agrona.collections.IntArrayList;
import org.jspecify.annotations.Nullable;

/** Objects that frames name by a small number. Numbers are reused. */
final class IdTable<T> {
    private final List<@Nullable T> entries = new ArrayList<>();
    private final IntArrayList vacant = new IntArrayList();

    int add(T entry) {
        if (vacant.isEmpty()) {
            entries.add(entry);
            return entries.size() - 1;
        }
        int id = vacant.popInt();
        entries.set(id, entry);
        return id;
    }

    @Nullable T find(int id) {
        return id >= 0 && id < entries.size() ? entries.get(id) : null;
    }

    T get(int id) {
        T entry = find(id);
        if (entry == null) {
            throw new IllegalArgumentException("it is for a window that has been freed (id " + id + ")");
        }
        return entry;
    }

    void remove(int id) {
        entries.set(id, null);
        vacant.addInt(id);
    }
}
