package dev.tine.local.internal.cli;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tine.client.internal.Api;
import dev.tine.local.internal.client.CommandFailure;
import dev.tine.local.internal.runtime.App;
import dev.tine.local.internal.runtime.Result;
import dev.tine.local.internal.sources.Producer;
import dev.tine.local.internal.sources.ShardPoller;
import dev.tine.local.internal.sources.Via;
import dev.tine.local.internal.stack.Backend;
import dev.tine.local.internal.stack.KillPoint;
import dev.tine.local.internal.stack.Stack;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;

@Command(
    name = "demo",
    description = "Count words, kill the function in the middle of a batch, and still be exact.",
    footer = {"%nExample:", "  tine demo"})
final class DemoCommand extends Subcommand {
  private static final String STREAM = "sentences";
  private static final String QUESTION = "cat the dog jumped";
  private static final List<String> FIRST_BATCH =
      List.of(
          "the cow jumped over the moon",
          "the man went to the store and bought some candy",
          "four score and seven years ago");
  private static final List<String> SECOND_BATCH =
      List.of("how many apples can you eat", "to be or not to be the person");
  private static final int WRITES_BEFORE_THE_KILL = 6;
  private static final int MOST_DELIVERIES = 20;

  @Override
  void run() throws IOException, InterruptedException {
    App app = new AppBuild(Home.wordCount(), Home.directory(), err()).ensure(false);
    out().println("Starting word count on local stand-ins for Kinesis, Lambda and DynamoDB.");
    Stack.Options options = new Stack.Options(new Backend.Memory(), 0, 1, 2, 1, List.of());
    try (Stack stack = Stack.start(app, options, notice -> {})) {
      tell(stack, new Api(stack.front().url(), null));
    }
  }

  private void tell(Stack stack, Api api) throws IOException, InterruptedException {
    Producer producer = stack.sources().producer(STREAM, Via.KINESIS, UUID.randomUUID());
    ShardPoller poller = stack.sources().manualPoller(STREAM);
    List<String> words =
        Arrays.stream(String.join(" ", SECOND_BATCH).split(" ", -1)).distinct().toList();

    step("1. Three sentences arrive through Kinesis, and commit as one txid.", FIRST_BATCH);
    producer.put(0, FIRST_BATCH);
    deliverAll(poller);
    out().println("   The query words(\"" + QUESTION + "\") answers " + answer(api) + ".");

    step("2. Two more arrive, which touch " + words.size() + " words.", SECOND_BATCH);
    producer.put(FIRST_BATCH.size(), SECOND_BATCH);
    CompletableFuture<Long> kill =
        stack.killIngest(new KillPoint.BetweenCells(WRITES_BEFORE_THE_KILL));
    deliverUntil(poller, kill::isDone);
    if (!kill.isDone()) {
      throw new CommandFailure("Ingest took the batch and wrote too few cells to be killed.");
    }
    out()
        .println(
            "   The batch commits as txid "
                + status(api).path("txid")
                + ", with one write to the log.");
    out()
        .printf(
            "   After %d cell writes, the function (process %d) is killed with SIGKILL.%n",
            WRITES_BEFORE_THE_KILL, kill.join());

    step("3. The cells are half written. A query adds what a cell lacks from the log.");
    showCells(api, words);
    out().println("   The query is right already, and answers " + answer(api) + ".");

    step("4. Kinesis heard no reply, and delivers the batch again to another process.");
    JsonNode before = status(api).path("records");
    deliverAll(poller);
    out().println("   The txid holds the shard's offset too, so the batch is a duplicate.");
    out()
        .printf(
            "   Records counted: %s before, and %s after.%n", before, status(api).path("records"));
    out().println("   The next batch or checkpoint will write the cells that are behind.");

    step("5. Every word has counted once. words(\"" + QUESTION + "\") answers:");
    out().println(answer(api));
  }

  private void step(String heading) {
    step(heading, List.of());
  }

  private void step(String heading, List<String> sentences) {
    out().println();
    out().println(heading);
    sentences.forEach(sentence -> out().println("     " + sentence));
  }

  private static JsonNode status(Api api) {
    return api.get("/status");
  }

  private static String answer(Api api) {
    return api.drpc("words", QUESTION);
  }

  private static void deliverAll(ShardPoller poller) throws IOException, InterruptedException {
    deliverUntil(poller, () -> false);
  }

  private static void deliverUntil(ShardPoller poller, BooleanSupplier done)
      throws IOException, InterruptedException {
    String last = "";
    for (int i = 0; i < MOST_DELIVERIES; i++) {
      Optional<Result> result = poller.deliver();
      if (result.isEmpty() || done.getAsBoolean()) {
        return;
      }
      last = result.get().payload();
    }
    throw new CommandFailure("Ingest did not take the batch: " + last);
  }

  private void showCells(Api api, List<String> words) {
    Grid grid = new Grid("WORD", "CELL", "ITS TXID", "ONLY IN THE LOG", "A QUERY SEES");
    for (String word : words) {
      JsonNode key = api.get("/state/counts/cells?key=" + word);
      String lacking =
          key.path("changes")
              .valueStream()
              .map(change -> "+" + change.path("value") + " in txid " + change.path("txid"))
              .collect(Collectors.joining(", "));
      grid.add(
          word,
          key.at("/cell/value"),
          key.at("/cell/txid"),
          lacking.isEmpty() ? "-" : lacking,
          key.path("value"));
    }
    grid.print(out(), "     ");
  }
}
