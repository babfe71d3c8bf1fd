package dev.tine.internal.ingest;

import static java.util.Objects.requireNonNull;

import dev.tine.internal.commit.ReceiptChange;
import dev.tine.internal.keys.KeyText;
import dev.tine.internal.plan.HistorySpec;
import dev.tine.internal.state.Addresses;
import dev.tine.internal.store.Bytes;
import dev.tine.internal.store.ItemKey;
import dev.tine.internal.store.Receipt;
import dev.tine.internal.store.Receipt.Position;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Event ids that are kept by subject and time, many to a receipt. A subject's ids of one day go
 * into one list until that is full. It is then closed for good, and later ids go to one of four
 * lists under it, each for a quarter of its time. So an id can only be in the lists on one path,
 * and the ids of a busy subject that come together still share a list.
 *
 * <p>An id is added to the first open list on its path, on condition that the list is as it was
 * read. That is what keeps two lanes from both adding it.
 */
final class IdLists {
  private static final long DAY_MILLIS = Duration.ofDays(1).toMillis();

  /**
   * A list is given this much more life than it needs, so that it is seldom written for that alone.
   */
  private static final long SLACK_SECONDS = Duration.ofDays(1).toSeconds();

  /** So many quarterings bring a day under a millisecond. Deeper lists go by the id. */
  private static final int TIME_LEVELS = 14;

  private static final int ID_CHARS = 12;
  private static final int CONTENT_CHARS = 6;
  private static final int CLOSED = 1;

  /**
   * An event's place within its subject and day. The id is a digest of the event id and the time.
   */
  record Place(String id, long millisOfDay) {}

  /** Reads receipts that have committed, and gives an absent one for each that is not stored. */
  interface Reader {
    List<Receipt> read(List<ItemKey> keys);
  }

  private final int capacity;
  private final Map<ItemKey, Receipt> lists = new HashMap<>();

  /**
   * By partition and id, the digest of the content of each event in the lists that have been read.
   */
  private final Map<String, Map<String, String>> known = new HashMap<>();

  private final List<InputRecord.Event> used = new ArrayList<>();

  IdLists(int capacity) {
    this.capacity = capacity;
  }

  static InputRecord.Event event(
      Addresses addresses, String stream, HistorySpec.Filing filing, String id, String content) {
    Instant time = filing.time();
    long millis = time.toEpochMilli();
    ItemKey first =
        addresses.idList(
            stream, Bytes.of(filing.subject()).digest(), Math.floorDiv(millis, DAY_MILLIS));
    String name =
        Bytes.of(
                time.getEpochSecond()
                    + " "
                    + time.getNano()
                    + " "
                    + KeyText.bounded("An id", KeyText.part(id)))
            .digest();
    return new InputRecord.Event(
        first,
        content.substring(0, CONTENT_CHARS),
        new Place(name.substring(0, ID_CHARS), Math.floorMod(millis, DAY_MILLIS)));
  }

  /** Starts again, and reads the lists that may hold these events, a level at a time. */
  void load(List<InputRecord.Event> events, Reader reader) {
    lists.clear();
    known.clear();
    used.clear();
    for (Map<ItemKey, List<InputRecord.Event>> level = byFirstList(events); !level.isEmpty(); ) {
      read(level.keySet(), reader);
      Map<ItemKey, List<InputRecord.Event>> below = new LinkedHashMap<>();
      level.forEach(
          (key, some) -> {
            // [ids-along-the-path]
            if (isClosed(list(key))) {
              some.forEach(event -> passDown(key, event, below));
            }
          });
      level = below;
    }
  }

  /** The digest of the event that has used an id, or null if none has. */
  @Nullable String digestOf(InputRecord.Event event) {
    return known.getOrDefault(event.receipt().partition(), Map.of()).get(placeOf(event).id());
  }

  void use(InputRecord.Event event) {
    used.add(event);
  }

  /** Each list that changes, given the epoch second until which the new ids must be remembered. */
  List<ReceiptChange> changes(long until, Reader reader) {
    List<ReceiptChange> changes = new ArrayList<>();
    for (Map<ItemKey, List<InputRecord.Event>> level = byFirstList(used); !level.isEmpty(); ) {
      read(level.keySet(), reader);
      Map<ItemKey, List<InputRecord.Event>> below = new LinkedHashMap<>();
      level.forEach(
          (key, events) -> {
            Receipt old = list(key);
            int room = isClosed(old) ? 0 : Math.max(1, capacity - count(old));
            int taken = Math.min(room, events.size());
            // A closed list must outlive the ids under it, since it is what leads to them.
            if (taken > 0 || old.expires() < until) {
              Position next =
                  new Position(
                      textWith(old, events.subList(0, taken)), taken == room ? CLOSED : 0, 0);
              changes.add(
                  new ReceiptChange(old, next, Math.max(old.expires(), until + SLACK_SECONDS)));
            }
            events.subList(taken, events.size()).forEach(event -> passDown(key, event, below));
          });
      level = below;
    }
    return changes;
  }

  private void read(Set<ItemKey> keys, Reader reader) {
    for (Receipt list :
        reader.read(keys.stream().filter(key -> !lists.containsKey(key)).toList())) {
      lists.put(list.key(), list);
      Map<String, String> ids =
          known.computeIfAbsent(list.key().partition(), same -> new HashMap<>());
      String text = text(list);
      for (int at = Position.LIST.length(); at < text.length(); at += ID_CHARS + CONTENT_CHARS) {
        ids.put(
            text.substring(at, at + ID_CHARS),
            text.substring(at + ID_CHARS, at + ID_CHARS + CONTENT_CHARS));
      }
    }
  }

  private Receipt list(ItemKey key) {
    return requireNonNull(lists.get(key));
  }

  private static Map<ItemKey, List<InputRecord.Event>> byFirstList(List<InputRecord.Event> events) {
    Map<ItemKey, List<InputRecord.Event>> level = new LinkedHashMap<>();
    events.forEach(
        event -> level.computeIfAbsent(event.receipt(), key -> new ArrayList<>()).add(event));
    return level;
  }

  /** A list's sort key has one digit from 0 to 3 more than that of the list above it. */
  private static void passDown(
      ItemKey from, InputRecord.Event event, Map<ItemKey, List<InputRecord.Event>> below) {
    int level = from.sort().length();
    Place place = placeOf(event);
    long quarter =
        level <= TIME_LEVELS
            ? (place.millisOfDay() << (2 * level)) / DAY_MILLIS
            : digitOf(place.id(), level - TIME_LEVELS - 1);
    below
        .computeIfAbsent(
            new ItemKey(from.table(), from.partition(), from.sort() + (quarter & 3)),
            key -> new ArrayList<>())
        .add(event);
  }

  private static int digitOf(String id, int index) {
    byte[] bits = Base64.getUrlDecoder().decode(id);
    return bits[index / 4 % bits.length] >> (2 * (index % 4));
  }

  private static String textWith(Receipt old, List<InputRecord.Event> events) {
    StringBuilder text = new StringBuilder(text(old));
    events.forEach(event -> text.append(placeOf(event).id()).append(event.digest()));
    return text.toString();
  }

  private static String text(Receipt list) {
    Position position = list.position();
    return position == null ? Position.LIST : position.mark();
  }

  private static int count(Receipt list) {
    return text(list).length() / (ID_CHARS + CONTENT_CHARS);
  }

  private static boolean isClosed(Receipt list) {
    Position position = list.position();
    return position != null && position.index() == CLOSED;
  }

  private static Place placeOf(InputRecord.Event event) {
    return requireNonNull(event.place());
  }
}
