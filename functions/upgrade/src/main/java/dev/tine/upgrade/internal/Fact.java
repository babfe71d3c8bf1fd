package dev.tine.upgrade.internal;

import dev.tine.internal.log.Snapshot;
import dev.tine.internal.log.Transaction;
import dev.tine.internal.records.DeadLetter;
import dev.tine.internal.records.OutboxEntry;
import dev.tine.internal.runs.Row;
import dev.tine.internal.state.StateSpec;
import dev.tine.internal.store.Bytes;
import dev.tine.internal.store.Value;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Something that the old release has stored, in the form that the log gives it. Storing one again
 * changes nothing.
 */
sealed interface Fact {
  /** The keys that show whether it is in the log. */
  List<String> keys();

  /** Whether the rows of its keys hold it. */
  boolean isIn(Snapshot snapshot, Map<String, Row> rows);

  void store(Transaction transaction);

  /** About how many bytes its values take. */
  long bytes();

  /** One of Tine's own values. */
  record Plain(String key, Value value, long expires) implements Fact {
    @Override
    public List<String> keys() {
      return List.of(key);
    }

    @Override
    public boolean isIn(Snapshot snapshot, Map<String, Row> rows) {
      Row row = rows.get(key);
      return row != null && row.values().equals(List.of(value));
    }

    @Override
    public void store(Transaction transaction) {
      transaction.put(key, value, expires);
    }

    @Override
    public long bytes() {
      return value.bytes().size();
    }
  }

  /**
   * A key of a state.
   *
   * @param shares what each lane has held of its value. The log combines them like any changes.
   */
  record Total(String key, List<Value> shares, Optional<StateSpec<?, ?, ?>> state) implements Fact {
    @Override
    public List<String> keys() {
      return List.of(key);
    }

    @Override
    public boolean isIn(Snapshot snapshot, Map<String, Row> rows) {
      Row row = rows.get(key);
      if (row == null) {
        return false;
      }
      List<Value> stored = row.values();
      if (stored.size() >= shares.size() || state.isEmpty()) {
        return areEqual(stored, shares);
      }
      // A checkpoint has combined them. Only numbers are sure to come out the same a second time.
      return !state.get().hasSmallValues()
          || areEqual(state.get().merge(stored), state.get().merge(shares));
    }

    @Override
    public void store(Transaction transaction) {
      transaction.put(key, shares.get(0));
      shares.subList(1, shares.size()).forEach(share -> transaction.merge(key, share));
    }

    @Override
    public long bytes() {
      return shares.stream().mapToLong(share -> 64L + share.bytes().size()).sum();
    }

    private static boolean areEqual(List<Value> left, List<Value> right) {
      return left.size() == right.size()
          && IntStream.range(0, left.size()).allMatch(i -> areEqual(left.get(i), right.get(i)));
    }

    /** DynamoDB may spell a number in another way. */
    private static boolean areEqual(Value left, Value right) {
      return (left.number() && right.number())
          ? left.codecVersion() == right.codecVersion()
              && number(left).compareTo(number(right)) == 0
          : left.equals(right);
    }

    private static BigDecimal number(Value value) {
      return new BigDecimal(value.bytes().toString());
    }
  }

  /** A pending dead letter. */
  record Letter(DeadLetter letter, Bytes data) implements Fact {
    @Override
    public List<String> keys() {
      return List.of(DeadLetter.key(letter.id()));
    }

    @Override
    public boolean isIn(Snapshot snapshot, Map<String, Row> rows) {
      Row row = rows.get(DeadLetter.key(letter.id()));
      return row != null && DeadLetter.in(row).equals(letter) && letter.data(snapshot).equals(data);
    }

    @Override
    public void store(Transaction transaction) {
      letter.store(transaction, data);
    }

    @Override
    public long bytes() {
      return data.size();
    }
  }

  /** The only entry that an encoded key has had in the outbox under one name. */
  record Entry(OutboxEntry entry, String key, long expires) implements Fact {
    @Override
    public List<String> keys() {
      return List.of(OutboxEntry.key(entry.name(), key, 0));
    }

    @Override
    public boolean isIn(Snapshot snapshot, Map<String, Row> rows) {
      Row row = rows.get(OutboxEntry.key(entry.name(), key, 0));
      return row != null && OutboxEntry.in(snapshot, List.of(row)).equals(List.of(entry));
    }

    @Override
    public void store(Transaction transaction) {
      entry.store(transaction, key, 0, expires);
    }

    @Override
    public long bytes() {
      return entry.keyJson().length() + 2L * entry.valueJson().length();
    }
  }
}
