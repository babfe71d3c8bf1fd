package dev.tine.bench.internal;

import dev.tine.definition.internal.Role;
import dev.tine.emulators.internal.Tables;
import dev.tine.local.internal.runtime.FunctionProcess;
import java.io.IOException;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A packaged function's processor time on a steady stream, with its compilers and collector. */
final class SteadyStream {
  private static final int BATCH = 2_500;
  private static final int WORDS_IN_RECORD = 10;

  /** So few that the requests for cells do not hide the code for records. */
  private static final int VOCABULARY = 100;

  private SteadyStream() {}

  static void measure(Part part, Figures figures, String name, Packaged packaged, Dynamo dynamo)
      throws IOException, InterruptedException {
    List<String> words = Workload.sentences().words().subList(0, VOCABULARY);
    Random random = new Random(1);
    Tables tables = dynamo.newTables();
    Events events = new Events();
    Totals totals = new Totals();
    int batches = part.size(128, 2);
    try (FunctionProcess ingest = packaged.start(Role.INGEST, tables)) {
      double before = 0;
      for (String half : List.of("first", "second")) {
        for (int i = 0; i < batches; i++) {
          List<String> records =
              Stream.generate(() -> sentence(words, random)).limit(BATCH).toList();
          String reply = Packaged.invoke(ingest, events.kinesis(records));
          Totals.require("Tine", "a batch", Events.ALL_COMMITTED, reply);
          totals.add(records);
        }
        double now = micros(ingest);
        figures.put(figure(name, half), (now - before) / batches / BATCH);
        before = now;
      }
    }
    try (FunctionProcess query = packaged.start(Role.QUERY, tables)) {
      for (String word : words) {
        String reply = Packaged.invoke(query, Events.drpc(word));
        long count = totals.counts().getOrDefault(word, 0L);
        Totals.require("Tine", reply, true, reply.contains("\"[[" + count + "]]\""));
      }
    }
  }

  static Sheet sheet(Figures f) {
    Sheet sheet = new Sheet("Code", "Microseconds a record, first half", "Second half");
    for (String name : List.of("C1", "C2", "Native")) {
      sheet.add(name, f.get(figure(name, "first")), f.get(figure(name, "second")));
    }
    return sheet;
  }

  private static String figure(String name, String half) {
    return "steady." + name + "." + half;
  }

  private static String sentence(List<String> words, Random random) {
    return random
        .ints(WORDS_IN_RECORD, 0, words.size())
        .mapToObj(words::get)
        .collect(Collectors.joining(" "));
  }

  private static double micros(FunctionProcess function) {
    ProcessHandle process = ProcessHandle.of(function.pid()).orElseThrow();
    return (double) process.info().totalCpuDuration().orElseThrow().toNanos() / 1e3;
  }
}
