package com.example;

import static dev.tine.Aggregators.count;
import static dev.tine.Decoders.text;

import dev.tine.State;
import dev.tine.Topology;
import dev.tine.TopologyProvider;

/** Counts the views of each page. A record is a page's path. */
public final class Job implements TopologyProvider {
  @Override
  public Topology topology() {
    Topology topology = new Topology("views");

    State<String, Long> views =
        topology
            .newStream("events", text())
            .groupBy(String::strip)
            .persistentAggregate("views", count());

    topology.newDrpcStream("views").stateQuery(views).filterNull();

    return topology;
  }
}
