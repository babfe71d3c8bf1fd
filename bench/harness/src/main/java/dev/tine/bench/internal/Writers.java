package dev.tine.bench.internal;

import dev.tine.internal.ingest.Message;
import java.util.List;
import java.util.concurrent.atomic.DoubleAdder;
import java.util.function.BiFunction;
import java.util.stream.IntStream;

/** Copies of the ingest function that are invoked side by side, and the time that they take. */
final class Writers {
  private final List<Writer> copies;
  private final DoubleAdder millis = new DoubleAdder();

  Writers(Job job, int count) {
    copies = IntStream.rangeClosed(1, count).mapToObj(shard -> new Writer(job, shard)).toList();
  }

  /** Hands each copy its batch at the same moment, and waits for all. */
  void deliver(List<List<String>> batches, BiFunction<Writer, List<String>, List<Message>> source) {
    Threads.start(copies.size(), copy -> invoke(copy, batches.get(copy), source)).join();
  }

  void invoke(
      int copy, List<String> records, BiFunction<Writer, List<String>, List<Message>> source) {
    Writer writer = copies.get(copy);
    List<Message> messages = source.apply(writer, records);
    long start = System.nanoTime();
    writer.ingest(messages);
    millis.add(Figures.millisSince(start));
  }

  /** The time of all invocations since the last call of this. */
  double takeMillis() {
    return millis.sumThenReset();
  }
}
