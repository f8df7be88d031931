// Lets a hot ring cool on a plate, and draws the result. Each rank has a strip of the plate, and before each step puts
// its edge rows into its neighbours' windows. With post and start, a rank waits for its neighbours only.
//
//     bin/mpirun -np 4 examples/Heat.java [heat.png]

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;

import module java.desktop;

import mpi.*;

static final int WIDTH = 256;
static final int STEPS = 150;

void main(String[] args) throws IOException {
    MPI.Init(args);
    Intracomm world = MPI.COMM_WORLD;
    int rows = Math.ceilDiv(WIDTH, world.getSize());
    int height = rows * world.getSize();

    double[] strip = simulate(world, rows);
    double[] plate = new double[world.getRank() == 0 ? height * WIDTH : 0];
    world.gather(strip, strip.length, MPI.DOUBLE, plate, strip.length, MPI.DOUBLE, 0);
    if (world.getRank() == 0) {
        if (!Arrays.equals(plate, simulate(MPI.COMM_SELF, height))) {
            throw new AssertionError("one rank alone gets another result");
        }
        Path file = Path.of(args.length > 0 ? args[0] : "heat.png");
        draw(plate, height, file);
        IO.println("the plate after " + STEPS + " steps is in " + file);
    }
    MPI.Finalize();
}

/** Returns this rank's rows after the last step. */
double[] simulate(Intracomm comm, int rows) {
    int rank = comm.getRank();
    int above = rank > 0 ? rank - 1 : MPI.PROC_NULL;
    int below = rank < comm.getSize() - 1 ? rank + 1 : MPI.PROC_NULL;
    int[] adjacent = IntStream.of(above, below).filter(r -> r != MPI.PROC_NULL).toArray();

    double[] cells = new double[(rows + 2) * WIDTH]; // The first and the last row are the neighbours'.
    double[] next = new double[cells.length];
    for (int i = 0; i < rows * WIDTH; i++) {
        int y = rank * rows + i / WIDTH;
        double radius = Math.hypot(i % WIDTH - WIDTH / 2.0, y - WIDTH / 2.0);
        cells[WIDTH + i] = radius > 50 && radius < 80 ? 1 : 0;
    }

    int rowBytes = WIDTH * Double.BYTES;
    try (Win halos = Win.allocate(2L * rowBytes, rowBytes, MPI.INFO_NULL, comm);
            Group all = comm.getGroup();
            Group neighbours = all.incl(adjacent)) {
        for (int step = 0; step < STEPS; step++) {
            halos.post(neighbours, 0);
            halos.start(neighbours, 0);
            halos.put(MPI.slice(cells, WIDTH), WIDTH, MPI.DOUBLE, above, 1, WIDTH, MPI.DOUBLE);
            halos.put(MPI.slice(cells, rows * WIDTH), WIDTH, MPI.DOUBLE, below, 0, WIDTH, MPI.DOUBLE);
            halos.complete();
            halos.waitFor();
            MemorySegment.copy(halos.memory(), JAVA_DOUBLE, 0, cells, 0, WIDTH);
            MemorySegment.copy(halos.memory(), JAVA_DOUBLE, rowBytes, cells, (rows + 1) * WIDTH, WIDTH);

            diffuse(cells, next, rows);
            double[] old = cells;
            cells = next;
            next = old;
        }
    }
    return Arrays.copyOfRange(cells, WIDTH, (rows + 1) * WIDTH);
}

void diffuse(double[] cells, double[] next, int rows) {
    for (int y = 1; y <= rows; y++) {
        for (int i = y * WIDTH + 1; i < (y + 1) * WIDTH - 1; i++) {
            next[i] = (cells[i] + cells[i - 1] + cells[i + 1] + cells[i - WIDTH] + cells[i + WIDTH]) / 5;
        }
    }
}

void draw(double[] plate, int height, Path file) throws IOException {
    BufferedImage image = new BufferedImage(WIDTH, height, BufferedImage.TYPE_INT_RGB);
    for (int i = 0; i < plate.length; i++) {
        image.setRGB(i % WIDTH, i / WIDTH, Color.HSBtoRGB((float) (1 - plate[i]) * 2 / 3, 1, 1));
    }
    try (OutputStream out = Files.newOutputStream(file)) {
        ImageIO.write(image, "png", out);
    }
}
