package dev.tine.internal.sim;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * The simulation finds a wrong result from an engine that breaks any one rule of the operations.
 */
class OperationBreachTest {
  /** Where to start the search for the rarest faults. It only saves time: any seed will do. */
  private static final Map<OperationBreach, Integer> FIRST_SEEDS =
      Map.of(
          OperationBreach.A_TXID_OBEYS_OLDER_ORDERS_THAN_ITS_LANE,
          2_658,
          OperationBreach.HEADS_MAY_BE_OLDER_THAN_THE_ORDERS,
          1_954,
          OperationBreach.A_CANCEL_SUBTRACTS_BEFORE_THE_REPLAY,
          2_782,
          OperationBreach.A_CHORE_IS_DONE_BEFORE_ITS_COMMIT,
          3_286,
          OperationBreach.A_RIVAL_MAKES_AN_ENTRY_AGAIN,
          1_510,
          OperationBreach.A_TXID_LEAVES_OUT_THE_NEW_GENERATION,
          730);

  @ParameterizedTest
  @EnumSource
  void theSimulationCatches(OperationBreach breach) throws Exception {
    String violation =
        new Reloaded(breach.patches)
            .search(Simulation.Kind.METER, FIRST_SEEDS.getOrDefault(breach, 0));

    System.out.println(breach + ": " + violation);
    assertThat(violation).startsWith("Seed ");
  }
}
