package dev.tine.functions.deployment.internal;

import dev.tine.Decoders;
import dev.tine.Topology;
import dev.tine.TopologyProvider;
import dev.tine.functions.deployment.internal.Library.Client;
import dev.tine.functions.deployment.internal.Library.Order;
import dev.tine.functions.deployment.internal.Library.Parsers;
import dev.tine.functions.deployment.internal.Library.SharedStreams;

/** An app that takes all of its types from a library. */
final class SampleApp implements TopologyProvider {
  private final Client client = new Client();

  @Override
  public Topology topology() {
    Topology topology = new Topology("shop");
    topology.newStream("orders", Decoders.json(Order.class)).filter(order -> client.accepts());
    topology.newDrpcStream("bean").map(Parsers::bean);
    topology.newDrpcStream("rows").each(Parsers::rows);
    SharedStreams.addTo(topology);
    return topology;
  }
}
