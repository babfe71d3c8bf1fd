package dev.tine.examples.wordcount;

import static dev.tine.Aggregators.count;
import static dev.tine.Decoders.text;

import dev.tine.Topology;
import dev.tine.TopologyProvider;
import java.util.ArrayList;
import java.util.List;

/**
 * A word count with two faults. It has the example's name so that it can take that one's place in a
 * copy of its package, which spares the build of another app.
 */
public final class WordCount implements TopologyProvider {
  public static final String EXHAUSTS_MEMORY = "glutton";
  public static final String ENDS_THE_PROCESS = "assassin";

  @Override
  public Topology topology() {
    Topology topology = new Topology("wordcount");
    topology
        .newStream("sentences", text())
        .each(WordCount::split)
        .groupBy(word -> word)
        .persistentAggregate("counts", count());
    return topology;
  }

  private static List<String> split(String sentence) {
    List<long[]> hoard = new ArrayList<>();
    while (sentence.contains(EXHAUSTS_MEMORY)) {
      hoard.add(new long[(hoard.size() + 1) << 22]);
    }
    if (sentence.contains(ENDS_THE_PROCESS)) {
      // To the engine this is the same as a step that loops until Lambda ends it, but sooner.
      Runtime.getRuntime().halt(1);
    }
    return List.of(sentence.split(" ", -1));
  }
}
