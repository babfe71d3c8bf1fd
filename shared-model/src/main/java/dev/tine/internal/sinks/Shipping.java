package dev.tine.internal.sinks;

import dev.tine.internal.Rule;
import dev.tine.internal.catalog.Session;
import dev.tine.internal.json.Json;
import dev.tine.internal.records.Chunk;
import dev.tine.internal.sinks.Destination.Message;
import dev.tine.internal.store.Bytes;
import dev.tine.internal.store.StoreException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Gets one page to its destination, or throws {@link StoreException}. */
record Shipping(Session session, Unsent unsent, Unsent.Taken taken) {
  /** The most that a FIFO queue takes as a message's group. */
  private static final int KEY_CHARS = 128;

  void to(Destination destination) {
    if (destination instanceof Destination.Queue queue) {
      turns().forEach(turn -> send(queue, turn));
    } else if (taken.count() > 0) {
      ((Destination.Folder) destination).put(taken.page().file(), Chunk.file(taken.rows()));
    }
  }

  /**
   * SQS and Kinesis may take a request's later records and refuse an earlier one. So a key's next
   * record leaves only once the one before has arrived.
   */
  private List<List<Chunk.Outgoing>> turns() {
    List<List<Chunk.Outgoing>> turns = new ArrayList<>();
    Map<String, Integer> counts = new HashMap<>();
    boolean ordered = session.database().host().keeps(Rule.KEY_LEAVES_IN_TURNS);
    for (Chunk.Outgoing record : taken.records()) {
      int turn =
          record.key().isEmpty() || !ordered ? 0 : counts.merge(record.key(), 1, Integer::sum) - 1;
      if (turn == turns.size()) {
        turns.add(new ArrayList<>());
      }
      turns.get(turn).add(record);
    }
    return turns;
  }

  private void send(Destination.Queue queue, List<Chunk.Outgoing> turn) {
    if (session.millisLeft() <= 0) {
      throw new StoreException("The time ran out.", null);
    }
    Set<String> tooLarge =
        queue.send(turn.stream().map(one -> message(one, unsent.body(one))).toList()).stream()
            .map(Message::id)
            .collect(Collectors.toSet());
    if (!tooLarge.isEmpty() && session.database().host().keeps(Rule.LARGE_RECORD_LEAVES_AS_FILE)) {
      List<Message> pointers =
          turn.stream().filter(one -> tooLarge.contains(one.id())).map(this::asFile).toList();
      if (!queue.send(pointers).isEmpty()) {
        throw new StoreException("It refuses even the name of a file as too large.", null);
      }
    }
  }

  /** Stores a record in the stack's bucket, and returns a message that names the file. */
  private Message asFile(Chunk.Outgoing record) {
    String name =
        Sinks.largeRecords(session.plan(), record.subject().isEmpty() ? "-" : record.subject())
            + record.id()
            + "."
            + unsent.sink()
            + ".json";
    session.database().stores().bucket().put(name, record.json());
    return message(
        record,
        Bytes.of("{\"id\":" + Json.write(record.id()) + ",\"file\":" + Json.write(name) + "}"));
  }

  private static Message message(Chunk.Outgoing record, Bytes body) {
    String key = record.key().isEmpty() ? record.id() : record.key();
    boolean fits = key.length() <= KEY_CHARS && key.chars().allMatch(c -> c > ' ' && c <= '~');
    return new Message(record.id(), fits ? key : Bytes.of(key).hexDigest(), body);
  }
}
