import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import module java.base;

import mpi.*;

/**
 * Counts a file's words in a hash table that is spread over all ranks, and prints the most frequent ones.
 *
 * <pre>bin/mpirun -np 4 examples/WordCount.java FILE [HOW_MANY]</pre>
 *
 * A slot of the table is two longs: 1 + a place in the file where its word stands (0 while the slot is free), and the
 * count. Words whose slot another word has taken wait for the next region, which every rank then attaches.
 */
public class WordCount {
    private static final int SLOT_BYTES = 16;
    private static final long[] FREE = {0};

    private static final class Word {
        final String letters;
        final long place;
        long count;

        // The slot that the word has tried to claim, and what was in it then.
        int owner;
        long slot;
        final long[] holder = new long[1];

        Word(String letters, long place, long count) {
            this.letters = letters;
            this.place = place;
            this.count = count;
        }
    }

    private final Intracomm world = MPI.COMM_WORLD;
    private final int rank = world.getRank();
    private final int ranks = world.getSize();
    private final MemorySegment text;

    private WordCount(Path file) throws IOException {
        try (FileChannel channel = FileChannel.open(file)) {
            text = channel.map(FileChannel.MapMode.READ_ONLY, 0, channel.size(), Arena.global());
        }
    }

    public static void main(String[] args) throws IOException {
        MPI.Init(args);
        String problem = check(args);
        if (problem == null) {
            printMostFrequent(Path.of(args[0]), args.length > 1 ? Integer.parseInt(args[1]) : 10);
        } else if (MPI.COMM_WORLD.getRank() == 0) {
            System.err.println("WordCount: " + problem);
        }
        MPI.Finalize();
        System.exit(problem == null ? 0 : 1);
    }

    /** Every rank must call this, and rank 0 prints. */
    public static void printMostFrequent(Path file, int howMany) throws IOException {
        WordCount job = new WordCount(file);
        job.print(job.countTogether(job.readOwnShare()), howMany);
    }

    private static String check(String[] args) {
        if (args.length < 1 || args.length > 2 || (args.length == 2 && !args[1].matches("\\d{1,7}"))) {
            return "expected FILE [HOW_MANY]";
        }
        Path file = Path.of(args[0]);
        return Files.isRegularFile(file) && Files.isReadable(file) ? null : "cannot read the file " + file;
    }

    /** Counts the words that start in this rank's share of the file, so that each goes to the table only once. */
    private List<Word> readOwnShare() {
        Map<String, Word> words = new HashMap<>();
        long end = text.byteSize() * (rank + 1) / ranks;
        for (long at = text.byteSize() * rank / ranks; at < end; at++) {
            if (isLetter(at) && !isLetter(at - 1)) {
                long place = at;
                words.computeIfAbsent(wordAt(place), letters -> new Word(letters, place, 0)).count++;
            }
        }
        return new ArrayList<>(words.values());
    }

    /** Adds every rank's words to the table, and returns the totals that have ended up on this rank. */
    private List<Word> countTogether(List<Word> words) {
        List<MemorySegment> regions = new ArrayList<>();
        List<Word> totals = new ArrayList<>();
        try (Win table = Win.createDynamic(MPI.INFO_NULL, world)) {
            for (long waiting; (waiting = combine(words.size(), MPI.SUM)) > 0; ) {
                long slots = 2 * waiting / ranks + 16;
                regions.add(MPI.allocMem(slots * SLOT_BYTES));
                long[] starts = new long[ranks];
                starts[rank] = table.attach(regions.getLast());
                world.allGather(starts, 1, MPI.LONG);

                table.lockAll(0);
                words.forEach(word -> claim(word, table, starts, slots, regions.size()));
                table.flushAll(); // One wait for all the claims, and not a round trip for each.
                words.removeIf(word -> addCount(word, table));
                table.unlockAll();
            }
            for (MemorySegment region : regions) {
                table.detach(region);
                totals.addAll(wordsIn(region));
                MPI.freeMem(region);
            }
        }
        return totals;
    }

    /** Starts to write the word's place into its slot, if that is free. */
    private static void claim(Word word, Win table, long[] starts, long slots, int round) {
        long hash = round; // Words that collide in one region part in the next.
        for (int i = 0; i < word.letters.length(); i++) {
            hash = (31 * hash + word.letters.charAt(i)) * 0x9E3779B97F4A7C15L;
            hash ^= hash >>> 29;
        }
        word.owner = (int) ((hash >>> 48) % starts.length);
        word.slot = starts[word.owner] + (hash >>> 8) % slots * SLOT_BYTES;
        table.compareAndSwap(new long[] {word.place + 1}, FREE, word.holder, MPI.LONG, word.owner, word.slot);
    }

    /** Adds the word's count to its slot, unless another word has got there first. */
    private boolean addCount(Word word, Win table) {
        if (word.holder[0] != 0 && !wordAt(word.holder[0] - 1).equals(word.letters)) {
            return false;
        }
        table.addLong(word.owner, word.slot + Long.BYTES, word.count);
        return true;
    }

    private List<Word> wordsIn(MemorySegment slots) {
        List<Word> words = new ArrayList<>();
        for (long at = 0; at < slots.byteSize(); at += SLOT_BYTES) {
            long place = slots.get(JAVA_LONG, at) - 1;
            if (place >= 0) {
                words.add(new Word(wordAt(place), place, slots.get(JAVA_LONG, at + Long.BYTES)));
            }
        }
        return words;
    }

    /** Rank 0 prints the most frequent of every rank's most frequent words. */
    private void print(List<Word> totals, int howMany) {
        Comparator<Word> order =
                Comparator.<Word>comparingLong(word -> -word.count).thenComparing(word -> word.letters);
        totals.sort(order);
        long[] mine = new long[2 * (int) combine(Math.min(howMany, totals.size()), MPI.MAX)];
        for (int i = 0; i < Math.min(howMany, totals.size()); i++) {
            mine[2 * i] = totals.get(i).place + 1;
            mine[2 * i + 1] = totals.get(i).count;
        }
        long[] all = new long[rank == 0 ? ranks * mine.length : 0];
        world.gather(mine, mine.length, MPI.LONG, all, mine.length, MPI.LONG, 0);
        wordsIn(MemorySegment.ofArray(all)).stream()
                .sorted(order)
                .limit(howMany)
                .forEach(word -> System.out.printf("%7d %s%n", word.count, word.letters));
    }

    private long combine(long mine, Op op) {
        long[] value = {mine};
        world.allReduce(value, 1, MPI.LONG, op);
        return value[0];
    }

    private String wordAt(long place) {
        StringBuilder letters = new StringBuilder();
        for (long at = place; isLetter(at); at++) {
            letters.append(Character.toLowerCase((char) text.get(JAVA_BYTE, at)));
        }
        return letters.toString();
    }

    private boolean isLetter(long at) {
        int c = at >= 0 && at < text.byteSize() ? text.get(JAVA_BYTE, at) : 0;
        return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
    }
}
