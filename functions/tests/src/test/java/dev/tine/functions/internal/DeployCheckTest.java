package dev.tine.functions.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tine.Decoders;
import dev.tine.Topology;
import dev.tine.definition.internal.Takeover;
import dev.tine.internal.store.Stores;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

class DeployCheckTest {
  private final Stores stores = Functions.inMemory();

  private Functions deploy(Consumer<Topology> declare) {
    Topology topology = new Topology("job");
    declare.accept(topology);
    return new Functions(topology, "", stores);
  }

  @Test
  void theQueryFunctionFailsOnAnEmptyEventOnlyIfTheDeployIsRefused() {
    Functions old = deploy(job -> job.newStream("first", Decoders.text()));
    assertThat(old.query(Takeover.EVENT)).isEmpty();
    Events.body(200, old.ingest(Events.Gateway.HTTP_API.post("/streams/first", "a")));

    Functions refused = deploy(job -> job.newStream("second", Decoders.text()));
    assertThatThrownBy(() -> refused.query(Takeover.EVENT))
        .hasMessageContaining("renamedFrom(\"first\")");

    Events.body(200, old.ingest(Events.Gateway.HTTP_API.post("/streams/first", "b")));
    assertThat(
            deploy(job -> job.newStream("second", Decoders.text()).renamedFrom("first"))
                .query(Takeover.EVENT))
        .isEmpty();
  }
}
