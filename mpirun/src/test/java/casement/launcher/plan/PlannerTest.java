package casement.launcher.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import casement.launcher.agent.LaunchException;
import casement.launcher.agent.RankSpec;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PlannerTest {
    private static final Map<String, String> ENVIRONMENT = Map.of("CASEMENT_REMOTE_HOME", "/opt/c", "HERE", "1");

    private final List<String> notices = new ArrayList<>();

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            textBlock =
                    """
                    -H a:2,b:3                       | 0 0 1 1 1
                    -H a:2,b:3 -np 3                 | 0 0 1
                    -H a,b -np 5                     | 0 0 0 1 1
                    -H a,b,A                         | 0 0 1
                    -hosts a:1,b:3 --map-by NODE     | 0 1 1 1
                    -H a,b -n 5 -map-by node         | 0 1 0 1 0
                    -H a:9 -H b -ppn 2               | 0 0 1 1
                    -H a,b -N 2 --np=3               | 0 0 1
                    -np 7 --simulate-nodes 3         | 0 0 0 1 1 2 2
                    -N 2 --simulate-nodes 2          | 0 0 1 1
                    -H localhost,127.0.0.1           | 0 0
                    """)
    void placesRanks(String options, String nodes) {
        assertThat(plan(options + " program").nodeOfRank())
                .containsExactly(Arrays.stream(nodes.split(" ")).mapToInt(Integer::parseInt).toArray());
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            textBlock =
                    """
                    -np 2                            | no program
                    -np                              | must be followed by N
                    -np 0 a                          | cannot be "0"
                    -np -1 a                         | cannot be "-1"
                    -np two a                        | cannot be "two"
                    -np 99999999999 a                | cannot be "99999999999"
                    -np 5000 a                       | more than 4096 ranks
                    -H a:999999999 a                 | over the limit
                    -np 2 --simulate-nodes 3 a       | cannot divide 2 ranks into 3 nodes
                    -np 5 -N 2 -H a,b a              | leaves room for 4
                    -H a --simulate-nodes 2 a        | only one of
                    -H a,,b a                        | is not a host name
                    --bind-to socket a               | cannot be "socket"
                    --hostfle x a                    | did you mean --hostfile?
                    -launcher ssh a                  | unknown option -launcher
                    --hostfile /no/such/file a       | does not exist
                    --mca max_temas 1 a              | did you mean max_teams?
                    --mca ocs tcp a                  | did you mean osc?
                    --mca max_teams many a           | max_teams cannot be "many"
                    -x =1 a                          | names no variable
                    -np 1 a : b                      | each needs its own -n
                    -np 1 a : -np 1 -H x b           | before the first program
                    Absent.java                      | does not exist
                    """)
    void explainsMistakes(String line, String explanation) {
        assertThatThrownBy(() -> plan(line)).isInstanceOf(LaunchException.class).hasMessageContaining(explanation);
    }

    @Test
    void leavesTheProgramsArgumentsAlone() {
        assertThat(firstRank("-np 1 program -np --help -- \"a\" -x").command())
                .containsExactly("program", "-np", "--help", "--", "\"a\"", "-x");
    }

    @Test
    void passesSettingsAndVariablesOn() {
        assertThat(firstRank("-mca OSC_VERBOSE True -x HERE -x UNSET -x A=\"b=c\" -x EMPTY= program").variables())
                .isEqualTo(
                        Map.of(
                                "CASEMENT_OSC_VERBOSE",
                                "1",
                                "CASEMENT_REMOTE_HOME",
                                "/opt/c",
                                "HERE",
                                "1",
                                "A",
                                "\"b=c\"",
                                "EMPTY",
                                ""));
    }

    @Test
    void notesOpenMpisOwnSettings() {
        plan("--mca oob tcp --mca btl_tcp_if_include eth0 program");

        assertThat(notices).hasSize(2);
        assertThat(notices.get(0)).contains("ignoring --mca oob");
        assertThat(notices.get(1)).contains("Casement's name for it is tcp_if_include");
    }

    @Test
    void readsSlurmsTaskCounts() {
        assertThat(Slurm.taskCounts("4(x2),3,1(x1)")).containsExactly(4, 4, 3, 1);
    }

    private RankSpec firstRank(String line) {
        return plan(line).shares().getFirst().ranks().getFirst();
    }

    private JobPlan plan(String line) {
        return Planner.plan(new Invocation(List.of(line.split(" "))), ENVIRONMENT, notices::add);
    }
}
