package dev.tine.functions.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tine.TopologyProvider;
import dev.tine.definition.internal.Role;
import dev.tine.definition.internal.Variables;
import dev.tine.ingest.internal.IngestHandler;
import dev.tine.query.internal.QueryHandler;
import jakarta.inject.Named;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class WiringTest {
  @Test
  void theHandlersGoByTheNamesThatADeploymentGivesThem() {
    assertThat(IngestHandler.class.getAnnotation(Named.class).value())
        .isEqualTo(Role.INGEST.handler());
    assertThat(QueryHandler.class.getAnnotation(Named.class).value())
        .isEqualTo(Role.QUERY.handler());
  }

  @Test
  void aStaticInitializerThatThrowsBecomesAnExceptionThatThePollLoopReports() {
    TopologyProvider broken =
        () -> {
          throw new ExceptionInInitializerError(new IllegalStateException("RATES is not set."));
        };

    assertThatThrownBy(() -> new Wiring().plan(() -> broken))
        .isInstanceOf(RuntimeException.class)
        .hasMessageContaining("RATES is not set.");
  }

  @Test
  void aMissingTableVariableIsNamed() {
    assertThatThrownBy(
            () ->
                new Wiring().store(null, variable -> Optional.empty(), null, new RequestLog.None()))
        .hasMessageContaining(Variables.STATE_TABLE);
  }
}
