package dev.tine.functions.internal;

import dev.tine.Aggregators;
import dev.tine.Decoders;
import dev.tine.RetryableException;
import dev.tine.State;
import dev.tine.Topology;
import dev.tine.TopologyProvider;
import java.math.BigDecimal;
import java.util.List;

/** The app under test. Some words make it fail, each in its own way. */
public final class Shop implements TopologyProvider {
  static final String SOURCES =
      String.join(
          ",",
          "arn:aws:kinesis:us-east-1:000000000000:stream/sentences=sentences",
          "arn:aws:sqs:us-east-1:000000000000:sentences=sentences",
          "arn:aws:sqs:us-east-1:000000000000:sentences.fifo=sentences",
          "arn:aws:sqs:us-east-1:000000000000:till=sales");

  record Sale(String customer, String item, BigDecimal price) {}

  record Purchase(String customer, String item) {}

  @Override
  public Topology topology() {
    Topology topology = new Topology("shop");
    State<String, Long> counts =
        topology
            .newStream("sentences", Decoders.text())
            .each(Shop::split)
            .groupBy(word -> word)
            .persistentAggregate("counts", Aggregators.count());
    topology
        .newStream("sales", Decoders.json(Sale.class))
        .groupBy(sale -> new Purchase(sale.customer(), sale.item()), Purchase.class)
        .persistentAggregate("spent", Aggregators.decimalSum(Sale::price));
    topology
        .newDrpcStream("words")
        .each(Shop::split)
        .stateQuery(counts)
        .filterNull()
        .aggregate(Aggregators.sum());
    topology.newDrpcStream("echo").map(args -> args);
    return topology;
  }

  private static List<String> split(String sentence) {
    return switch (sentence) {
      case "" -> List.of();
      case "!throw" -> throw new IllegalStateException("No such sentence: " + sentence);
      case "!retry" -> throw new RetryableException("The dictionary is away.");
      case "!oom" -> throw new OutOfMemoryError("Java heap space");
      default -> List.of(sentence.split(" "));
    };
  }
}
