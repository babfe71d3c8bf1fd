package dev.tine.internal.ingest;

import dev.tine.internal.Rule;
import dev.tine.internal.TineException;
import dev.tine.internal.catalog.Own;
import dev.tine.internal.catalog.Session;
import dev.tine.internal.catalog.Work;
import dev.tine.internal.log.Snapshot;
import dev.tine.internal.records.Attempt;
import dev.tine.internal.records.DeadLetter;
import dev.tine.internal.runs.Span;
import dev.tine.internal.store.Bytes;
import dev.tine.internal.store.FileStore;
import dev.tine.internal.store.StoreException;
import java.util.Comparator;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Finds the message on which a step loops, or which kills the function in another way. That leaves
 * no trace by itself. So before a batch that may have been delivered already, a txid notes which
 * messages are about to be tried, and their own txid deletes the note. Each note that stays makes
 * the next pieces smaller, until one message has been tried alone twice.
 *
 * <p>A note also stays if the table refuses all writes after it. The process then says so with a
 * file in the bucket, and whoever finds that deletes all notes, as they prove nothing.
 */
final class Attempts {
  /** A batch that has waited this long may be a repeat. Any repeat after a death starts cold. */
  private static final long WARM_MILLIS = 10_000;

  private static final long COLD_MILLIS = 3_000;

  /** The most messages in a piece, by how many tries have died on them. */
  private static final List<Integer> SIZES = List.of(Integer.MAX_VALUE, 256, 16, 1, 1);

  private static final String OUTAGE = "/outage";

  private final Session session;
  private final String stream;

  /** What the keys of the source's notes start with, if its batch is to be noted. */
  private final Optional<String> prefix;

  /** The notes that this process has survived and could not delete. They tell of no death. */
  private final Set<String> survived;

  /** Whether another invocation may be trying the same messages, as a sweep and the next may. */
  private final boolean mayOverlap;

  /** The note of this invocation that may be stored. */
  private Optional<String> open = Optional.empty();

  /**
   * The messages to try next, or one message with the reason why it must not be tried again.
   *
   * @param afterOutage whether the earlier notes have been deleted because of one
   */
  record Turn(List<Message> messages, Optional<String> condemned, boolean afterOutage) {}

  private Attempts(
      Session session,
      String stream,
      Optional<String> prefix,
      Set<String> survived,
      boolean mayOverlap) {
    this.session = session;
    this.stream = stream;
    this.prefix = prefix;
    this.survived = survived;
    this.mayOverlap = mayOverlap;
  }

  Attempts(
      Session session, String stream, List<Message> batch, boolean warm, Set<String> survived) {
    this(
        session,
        stream,
        !batch.isEmpty() && mayBeRepeat(session, batch, warm)
            ? batch
                .get(0)
                .identity()
                .feed()
                .map(feed -> Own.feed(Own.ATTEMPTS, feed.source(), feed.shard()))
            : Optional.empty(),
        survived,
        false);
  }

  /** Those on the inner stream of a step that waits. */
  static Attempts onResults(Session session, String stream) {
    return new Attempts(
        session, stream, Optional.of(prefixOfResults(stream)), new HashSet<>(), true);
  }

  static List<Attempt> storedOnResults(Snapshot snapshot, String stream, long now) {
    return Attempt.in(snapshot, Span.startingWith(prefixOfResults(stream)), now);
  }

  private static String prefixOfResults(String stream) {
    return Own.feed(Own.ATTEMPTS, stream, "");
  }

  private static boolean mayBeRepeat(Session session, List<Message> batch, boolean warm) {
    long oldest = Long.MAX_VALUE;
    for (Message message : batch) {
      oldest = Math.min(oldest, message.arrived());
    }
    return session.now() - oldest > (warm ? WARM_MILLIS : COLD_MILLIS)
        || (!warm
            && batch.get(0).identity().isDatedBySender()
            && session.database().host().keeps(Rule.SENDERS_TIME_HIDES_NO_POISON));
  }

  /** Notes that the first of some messages are about to be tried, and returns those. */
  Turn begin(List<Message> messages) {
    if (prefix.isEmpty()) {
      return new Turn(messages, Optional.empty(), false);
    }
    String key =
        open.orElseGet(
            () -> prefix.get() + HexFormat.of().toHexDigits(session.database().host().random()));
    open = Optional.of(key);
    Turn turn = session.writeAsAnyBuild(work -> note(work, key, messages)).result();
    survived.clear();
    if (turn.afterOutage()) {
      bucket().delete(List.of(outage()));
    }
    return turn;
  }

  /** Clears messages of all suspicion, in the transaction that applies them. */
  void settle(Work work, List<Message> messages) {
    if (open.isEmpty()) {
      return;
    }
    work.transaction().delete(open.get());
    for (Attempt other : others(work)) {
      boolean changed = false;
      for (Message message : messages) {
        changed |= other.messages().remove(message.identity().fingerprint());
      }
      if (other.messages().isEmpty()) {
        work.transaction().delete(other.key());
      } else if (changed) {
        other.store(work.transaction(), work.now());
      }
    }
  }

  /** Is told that that transaction has committed. */
  void settled() {
    open = Optional.empty();
  }

  /** Deletes the note of a try that has ended with no commit, and with no death either. */
  void withdraw() {
    try {
      open.ifPresent(
          key ->
              session.writeInSpiteOfDeadline(
                  transaction -> {
                    transaction.delete(key);
                    return key;
                  }));
    } catch (StoreException | TineException e) {
      open.ifPresent(survived::add);
      reportOutage();
    }
  }

  private void reportOutage() {
    try {
      bucket().put(outage(), Bytes.of("outage"));
    } catch (StoreException e) {
      // Only this process can tell, if it gets the batch again.
    }
  }

  private FileStore bucket() {
    return session.database().stores().bucket();
  }

  private String outage() {
    return session.plan().name() + OUTAGE;
  }

  private Turn note(Work work, String key, List<Message> messages) {
    survived.forEach(work.transaction()::delete);
    List<Attempt> others = others(work);
    boolean outage =
        worst(others, messages.get(0)).isPresent()
            && work.keeps(Rule.OUTAGE_IS_NO_DEATH)
            && bucket().get(outage()) != null;
    if (outage) {
      Attempt.in(work.transaction().snapshot(), Span.of(Own.ATTEMPTS, ""), work.now())
          .forEach(other -> work.transaction().delete(other.key()));
      others = List.of();
    }
    Optional<Attempt> worst = worst(others, messages.get(0));
    int deaths = worst.map(Attempt::deaths).orElse(0);
    if (deaths >= SIZES.size()
        && (!mayOverlap || hasKilledTwiceAlone(others, messages.get(0), work.now()))) {
      return new Turn(
          messages.subList(0, 1),
          Optional.of(DeadLetter.POISON + "a step probably loops on it, or exhausts the memory."),
          false);
    }
    Set<Integer> fingerprints = new LinkedHashSet<>();
    int size = 0;
    while (size < Math.min(messages.size(), SIZES.get(Math.min(deaths, SIZES.size() - 1)))
        && worst(others, messages.get(size)).map(Attempt::deaths).orElse(0) == deaths) {
      fingerprints.add(messages.get(size++).identity().fingerprint());
    }
    int next = work.keeps(Rule.POISON_BECOMES_DEAD_LETTER) ? deaths + 1 : 1;
    long since = worst.map(Attempt::since).orElse(work.now());
    new Attempt(key, stream, since, session.deadline(), next, fingerprints)
        .store(work.transaction(), work.now());
    return new Turn(messages.subList(0, size), Optional.empty(), outage);
  }

  /** The note of a try that may be going on makes pieces smaller, but proves nothing. */
  private static boolean hasKilledTwiceAlone(List<Attempt> attempts, Message message, long now) {
    Set<Integer> alone = Set.of(message.identity().fingerprint());
    return attempts.stream()
            .filter(attempt -> attempt.deadline() <= now && attempt.messages().equals(alone))
            .count()
        >= 2;
  }

  private List<Attempt> others(Work work) {
    return Attempt.in(
            work.transaction().snapshot(), Span.startingWith(prefix.orElseThrow()), work.now())
        .stream()
        .filter(attempt -> !open.equals(Optional.of(attempt.key())))
        .filter(attempt -> !survived.contains(attempt.key()))
        .toList();
  }

  private static Optional<Attempt> worst(List<Attempt> attempts, Message message) {
    return attempts.isEmpty()
        ? Optional.empty()
        : attempts.stream()
            .filter(attempt -> attempt.messages().contains(message.identity().fingerprint()))
            .max(Comparator.comparingInt(Attempt::deaths));
  }
}
