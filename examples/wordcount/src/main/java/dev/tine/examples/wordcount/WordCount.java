package dev.tine.examples.wordcount;

import static dev.tine.Aggregators.count;
import static dev.tine.Aggregators.sum;
import static dev.tine.Decoders.text;

import dev.tine.State;
import dev.tine.Storage;
import dev.tine.Topology;
import dev.tine.TopologyProvider;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** Counts the words of sentences, and answers how often some words have been seen in all. */
public final class WordCount implements TopologyProvider {
  private static final Pattern WORD = Pattern.compile("\\P{IsWhite_Space}+");

  @Override
  public Topology topology() {
    Topology topology = new Topology("wordcount");

    State<String, Long> counts =
        topology
            .newStream("sentences", text())
            .parallelismHint(16)
            .each(WordCount::split)
            .groupBy(word -> word)
            .persistentAggregate("counts", count(), Storage.opaque());

    topology
        .newDrpcStream("words")
        .each(WordCount::split)
        .stateQuery(counts)
        .filterNull()
        .aggregate(sum());

    return topology;
  }

  private static List<String> split(String sentence) {
    return WORD.matcher(sentence).results().map(MatchResult::group).toList();
  }
}
