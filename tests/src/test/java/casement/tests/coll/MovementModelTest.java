package casement.tests.coll;

import java.util.Arrays;
import java.util.Collections;
import mpi.Datatype;
import mpi.junit.MpiTest;
import org.junit.jupiter.api.Test;

/** Every form of the collectives that move data, with random sizes, containers and datatypes, against a model. */
@OnEveryPlacement
@MpiTest(ranks = 8)
class MovementModelTest {
    @Test
    void bcast() {
        Trial.repeat(t -> {
            int count = t.count * t.size;
            long[] data = t.data(t.root, 0, count);
            Items b = t.items(t.isRoot() ? data : Trial.blank(count));
            t.call(
                    () -> t.comm.bcast(b.buffer, count, b.type, t.root),
                    () -> t.comm.iBcast(b.buffer, count, b.type, t.root));
            b.assertHolds(data);
        });
    }

    @Test
    void gather() {
        Trial.repeat(t -> {
            Gathering g = new Gathering(t, t.even());
            Object all = t.isRoot() ? g.all.buffer : null;
            Items only = t.isRoot() ? g.all : g.own;
            if (t.inPlace) {
                t.call(
                        () -> t.comm.gather(only.buffer, t.count, only.type, t.root),
                        () -> t.comm.iGather(only.buffer, t.count, only.type, t.root));
            } else {
                t.call(
                        () -> t.comm.gather(g.own.buffer, t.count, g.own.type, all, t.count, g.all.type, t.root),
                        () -> t.comm.iGather(g.own.buffer, t.count, g.own.type, all, t.count, g.all.type, t.root));
            }
            g.check(t.isRoot());
        });
    }

    @Test
    void gatherv() {
        Trial.repeat(t -> {
            Gathering g = new Gathering(t, t.varying(from -> t.share(from, 0)));
            int[] counts = t.isRoot() ? g.parts.counts() : null;
            int[] displs = t.isRoot() ? g.parts.displacements() : null;
            Datatype type = t.isRoot() ? g.all.type : null;
            if (!t.inPlace) {
                t.call(
                        () ->
                                t.comm.gatherv(
                                        g.own.buffer, g.count, g.own.type, g.all.buffer, counts, displs, type, t.root),
                        () ->
                                t.comm.iGatherv(
                                        g.own.buffer, g.count, g.own.type, g.all.buffer, counts, displs, type, t.root));
            } else if (t.isRoot()) {
                t.call(
                        () -> t.comm.gatherv(g.all.buffer, counts, displs, type, t.root),
                        () -> t.comm.iGatherv(g.all.buffer, counts, displs, type, t.root));
            } else {
                t.call(
                        () -> t.comm.gatherv(g.own.buffer, g.count, g.own.type, t.root),
                        () -> t.comm.iGatherv(g.own.buffer, g.count, g.own.type, t.root));
            }
            g.check(t.isRoot());
        });
    }

    @Test
    void allGather() {
        Trial.repeat(t -> {
            Gathering g = new Gathering(t, t.even());
            if (t.inPlace) {
                t.call(
                        () -> t.comm.allGather(g.all.buffer, t.count, g.all.type),
                        () -> t.comm.iAllGather(g.all.buffer, t.count, g.all.type));
            } else {
                t.call(
                        () -> t.comm.allGather(g.own.buffer, t.count, g.own.type, g.all.buffer, t.count, g.all.type),
                        () -> t.comm.iAllGather(g.own.buffer, t.count, g.own.type, g.all.buffer, t.count, g.all.type));
            }
            g.check(true);
        });
    }

    @Test
    void allGatherv() {
        Trial.repeat(t -> {
            Gathering g = new Gathering(t, t.varying(from -> t.share(from, 0)));
            int[] counts = g.parts.counts();
            int[] displs = g.parts.displacements();
            if (t.inPlace) {
                t.call(
                        () -> t.comm.allGatherv(g.all.buffer, counts, displs, g.all.type),
                        () -> t.comm.iAllGatherv(g.all.buffer, counts, displs, g.all.type));
            } else {
                t.call(
                        () ->
                                t.comm.allGatherv(
                                        g.own.buffer, g.count, g.own.type, g.all.buffer, counts, displs, g.all.type),
                        () ->
                                t.comm.iAllGatherv(
                                        g.own.buffer, g.count, g.own.type, g.all.buffer, counts, displs, g.all.type));
            }
            g.check(true);
        });
    }

    @Test
    void scatter() {
        Trial.repeat(t -> {
            Scattering s = new Scattering(t, t.even());
            Object all = t.isRoot() ? s.all.buffer : null;
            Items only = t.isRoot() ? s.all : s.own;
            if (t.inPlace) {
                t.call(
                        () -> t.comm.scatter(only.buffer, t.count, only.type, t.root),
                        () -> t.comm.iScatter(only.buffer, t.count, only.type, t.root));
            } else {
                t.call(
                        () -> t.comm.scatter(all, t.count, s.all.type, s.own.buffer, t.count, s.own.type, t.root),
                        () -> t.comm.iScatter(all, t.count, s.all.type, s.own.buffer, t.count, s.own.type, t.root));
            }
            s.check();
        });
    }

    @Test
    void scatterv() {
        Trial.repeat(t -> {
            Scattering s = new Scattering(t, t.varying(to -> t.share(0, to)));
            int[] counts = t.isRoot() ? s.parts.counts() : null;
            int[] displs = t.isRoot() ? s.parts.displacements() : null;
            Datatype type = t.isRoot() ? s.all.type : null;
            if (!t.inPlace) {
                t.call(
                        () ->
                                t.comm.scatterv(
                                        s.all.buffer, counts, displs, type, s.own.buffer, s.count, s.own.type, t.root),
                        () ->
                                t.comm.iScatterv(
                                        s.all.buffer, counts, displs, type, s.own.buffer, s.count, s.own.type, t.root));
            } else if (t.isRoot()) {
                t.call(
                        () -> t.comm.scatterv(s.all.buffer, counts, displs, type, t.root),
                        () -> t.comm.iScatterv(s.all.buffer, counts, displs, type, t.root));
            } else {
                t.call(
                        () -> t.comm.scatterv(s.own.buffer, s.count, s.own.type, t.root),
                        () -> t.comm.iScatterv(s.own.buffer, s.count, s.own.type, t.root));
            }
            s.check();
        });
    }

    @Test
    void allToAll() {
        Trial.repeat(t -> {
            Items from = t.items(t.even().filled(to -> t.data(t.rank, to, t.count)));
            Items to = t.items(Trial.blank(t.size * t.count));
            t.call(
                    () -> t.comm.allToAll(from.buffer, t.count, from.type, to.buffer, t.count, to.type),
                    () -> t.comm.iAllToAll(from.buffer, t.count, from.type, to.buffer, t.count, to.type));
            to.assertHolds(t.even().filled(source -> t.data(source, t.rank, t.count)));
        });
    }

    @Test
    void allToAllvAndW() {
        Trial.repeat(t -> {
            Arrangement sent = t.varying(to -> t.share(t.rank, to));
            Arrangement received = t.varying(from -> t.share(from, t.rank));
            Items from = t.items(sent.filled(to -> t.data(t.rank, to, sent.counts()[to])));
            Items to = t.items(Trial.blank(received.length()));
            int[] sc = sent.counts();
            int[] rc = received.counts();
            if (t.inPlace) {
                int[] sd = Arrays.stream(sent.displacements()).map(items -> items * from.extent()).toArray();
                int[] rd = Arrays.stream(received.displacements()).map(items -> items * to.extent()).toArray();
                Datatype[] st = Collections.nCopies(t.size, from.type).toArray(Datatype[]::new);
                Datatype[] rt = Collections.nCopies(t.size, to.type).toArray(Datatype[]::new);
                t.call(
                        () -> t.comm.allToAllw(from.buffer, sc, sd, st, to.buffer, rc, rd, rt),
                        () -> t.comm.iAllToAllw(from.buffer, sc, sd, st, to.buffer, rc, rd, rt));
            } else {
                int[] sd = sent.displacements();
                int[] rd = received.displacements();
                t.call(
                        () -> t.comm.allToAllv(from.buffer, sc, sd, from.type, to.buffer, rc, rd, to.type),
                        () -> t.comm.iAllToAllv(from.buffer, sc, sd, from.type, to.buffer, rc, rd, to.type));
            }
            to.assertHolds(received.filled(source -> t.data(source, t.rank, rc[source])));
        });
    }

    private static final class Gathering {
        final Trial trial;
        final Arrangement parts;
        final int count;
        final Items own;
        final Items all;
        private final long[] before;

        Gathering(Trial trial, Arrangement parts) {
            this.trial = trial;
            this.parts = parts;
            count = parts.counts()[trial.rank];
            own = trial.items(block(trial.rank));
            before = parts.filled(from -> trial.inPlace && from == trial.rank ? block(from) : null);
            all = trial.items(before);
        }

        long[] block(int from) {
            return trial.data(from, 0, parts.counts()[from]);
        }

        void check(boolean receives) {
            own.assertHolds(block(trial.rank));
            all.assertHolds(receives ? parts.filled(this::block) : before);
        }
    }

    private static final class Scattering {
        final Trial trial;
        final Arrangement parts;
        final int count;
        final Items own;
        final Items all;

        Scattering(Trial trial, Arrangement parts) {
            this.trial = trial;
            this.parts = parts;
            count = parts.counts()[trial.rank];
            own = trial.items(Trial.blank(count));
            all = trial.items(parts.filled(this::block));
        }

        long[] block(int to) {
            return trial.data(trial.root, to, parts.counts()[to]);
        }

        void check() {
            all.assertHolds(parts.filled(this::block));
            own.assertHolds(trial.inPlace && trial.isRoot() ? Trial.blank(count) : block(trial.rank));
        }
    }
}
