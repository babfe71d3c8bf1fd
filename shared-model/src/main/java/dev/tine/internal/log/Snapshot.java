package dev.tine.internal.log;

import dev.tine.internal.Rule;
import dev.tine.internal.TineException;
import dev.tine.internal.runs.Change;
import dev.tine.internal.runs.FileRef;
import dev.tine.internal.runs.Keys;
import dev.tine.internal.runs.Layers;
import dev.tine.internal.runs.Row;
import dev.tine.internal.runs.Rows;
import dev.tine.internal.runs.Span;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The key spaces as of one txid: each key's base, and the tail's changes that are later than that.
 * A row that it returns has a value. Any read may throw {@link Stale}.
 */
public final class Snapshot {
  private final Log log;
  private final Head head;
  private @Nullable Bases bases;

  Snapshot(Log log, Head head) {
    this.log = log;
    this.head = head;
  }

  public long txid() {
    return head.txid();
  }

  public Head head() {
    return head;
  }

  public boolean keeps(Rule rule) {
    return log.host.keeps(rule);
  }

  /** The rows of those of some keys that have a value. */
  public Map<String, Row> get(Collection<String> keys) {
    Map<String, Row> rows = getAll(keys);
    if (!rows.isEmpty() && !bases().dooms().isEmpty()) {
      rows.keySet().removeIf(bases()::isDoomed);
    }
    return rows;
  }

  public Optional<Row> get(String key) {
    return Optional.ofNullable(get(List.of(key)).get(key));
  }

  /** Like {@link #get(Collection)}, with doomed keys. For runs it needs no {@link Bases}. */
  public Map<String, Row> getAll(Collection<String> keys) {
    List<String> sorted = Keys.sorted(keys);
    Summary wanted = Summary.of(sorted, List.of());
    Map<String, List<Change>> changes = layers(wanted, 0).get(sorted);
    Map<String, Row> rows = new HashMap<>();
    changes.forEach((key, some) -> rows.put(key, new Row(key, some)));
    for (String space : wanted.groups().keySet()) {
      if (Spaces.isCells(space)) {
        String prefix = Keys.of(space, "");
        cells(space).complete(sorted.stream().filter(key -> key.startsWith(prefix)).toList(), rows);
      }
    }
    rows.values().removeIf(row -> !hasValue(row));
    return rows;
  }

  /** Fetches the files of some keys, and the small runs of their trees, in one round trip. */
  public void prefetch(Collection<String> keys) {
    List<String> sorted = Keys.sorted(keys);
    Summary wanted = Summary.of(sorted, List.of());
    List<FileRef> items =
        wanted.groups().keySet().stream()
            .map(Spaces::tree)
            .distinct()
            .flatMap(tree -> head.manifest().tree(tree).files().stream())
            .filter(file -> file.place() == FileRef.Place.TABLE)
            .toList();
    Layers layers = layers(wanted, 0);
    List<Runnable> requests = new ArrayList<>(layers.opening(sorted));
    if (!items.isEmpty()) {
      requests.add(() -> log.files.shelf(head.manifest().id()).fetchItems(items));
    }
    log.host.parallel(requests.size(), i -> requests.get(i).run());
  }

  /** The rows in a span of one space. Those of cells may each be of a later txid. */
  public Rows scan(Span span) {
    return visible(touched(span).filter(Snapshot::hasValue));
  }

  /** Like {@link #scan}, with doomed keys, and with those that have a tombstone. */
  public Rows touched(Span span) {
    String space = Keys.space(span.from());
    Rows changes = changes(span, 0);
    return Spaces.isCells(space) ? cells(space).complete(span, changes) : changes;
  }

  /** Why the store of a space that has one of its own cannot give its values, if it cannot. */
  public Optional<String> whyLost(String space) {
    try {
      if (Spaces.isCells(space)) {
        // Enough keys to reach every server of a store that spreads them.
        cells(space).read(IntStream.range(0, 64).mapToObj(i -> Keys.of(space, i + "#")).toList());
      } else if (Spaces.isBound(space)) {
        head.manifest().tree(space).files().forEach(shelf(space)::requirePresent);
      }
      return Optional.empty();
    } catch (TineException e) {
      if (e.kind() != TineException.Kind.CONFLICT) {
        throw e;
      }
      return Optional.of(String.valueOf(e.getMessage()));
    } catch (Stale e) {
      if (log.follower.load().version() != head.manifest().version()) {
        throw e;
      }
      return Optional.of(String.valueOf(e.getMessage()));
    }
  }

  /**
   * Like {@link #scan}, as of an earlier txid. It is empty if the runs of that time are gone. A
   * space with cells has no past.
   */
  public Optional<Rows> scanAt(long txid, Span span) {
    String tree = Spaces.tree(Keys.space(span.from()));
    if (txid > txid()) {
      return Optional.empty();
    }
    return Past.runs(log, head.manifest(), tree, txid)
        .map(
            runs -> {
              List<Layers.Layer> layers = new ArrayList<>(layersOf(tree, runs));
              if (txid > head.manifest().folded()) {
                layers.addAll(segments(Summary.of(List.of(), List.of(span)), 0, txid));
              }
              Supplier<Rows> scan = () -> new Layers(log.host, layers).scan(span);
              boolean inUse = head.manifest().tree(tree).runs().containsAll(runs);
              return visible(
                  (inUse ? scan.get() : Past.ofRetired(log, head.manifest(), txid, scan))
                      .map(
                          row ->
                              row.keeping(
                                  change -> change.txid() <= txid || !keeps(Rule.EXPORT_AT_TXID)))
                      .filter(Snapshot::hasValue));
            });
  }

  /** The keys in a span of runs that have changed after a txid. Their rows are not whole. */
  public Rows changedSince(long txid, Span span) {
    return visible(changes(span, txid).filter(row -> row.last().txid() > txid));
  }

  /** The cell of a key as it is stored now, if its space has cells and the key has one. */
  public Optional<Cell> cell(String key) {
    String space = Keys.space(key);
    return Spaces.isCells(space) && !bases().isDoomed(key)
        ? Optional.ofNullable(cells(space).read(List.of(key)).get(key))
        : Optional.empty();
  }

  /** The changes of a key that are in runs or in the tail, and not known to be in its cell. */
  public List<Change> changesOf(String key) {
    List<String> keys = List.of(key);
    Row row =
        new Row(key, layers(Summary.of(keys, List.of()), 0).get(keys).getOrDefault(key, List.of()));
    return bases().isDoomed(key)
        ? List.of()
        : head.manifest().tree(Spaces.tree(Keys.space(key))).drain().pending(row).inEffect();
  }

  /** What is known of the key spaces as of this txid. */
  public Bases bases() {
    if (bases == null) {
      bases = log.bases.apply(this);
    }
    return bases;
  }

  /** What the runs and the tail hold of a span, leaving out files that end by a txid. */
  Rows changes(Span span, long after) {
    return layers(Summary.of(List.of(), List.of(span)), after).scan(span);
  }

  Cells cells(String space) {
    return new Cells(log, bases().cells(space), space, head);
  }

  Files.Shelf shelf(String tree) {
    return log.files.shelf(head.manifest().id(), () -> bases().files(tree));
  }

  List<Layers.Layer> layersOf(String tree, List<Run> runs) {
    Files.Shelf shelf = shelf(tree);
    return runs.stream()
        .filter(run -> keeps(Rule.MISSING_FILE_STOPS) || run.files().stream().allMatch(shelf::has))
        .map(run -> new Layers.Layer(run.files(), shelf::open, 0))
        .toList();
  }

  private Layers layers(Summary wanted, long after) {
    Set<String> trees = new TreeSet<>();
    wanted.groups().keySet().forEach(space -> trees.add(Spaces.tree(space)));
    List<Layers.Layer> layers = new ArrayList<>();
    for (String tree : trees) {
      List<Run> runs = head.manifest().tree(tree).runs();
      layers.addAll(layersOf(tree, runs.stream().filter(run -> run.last() > after).toList()));
    }
    layers.addAll(segments(wanted, after, txid()));
    return new Layers(log.host, layers);
  }

  private List<Layers.Layer> segments(Summary wanted, long after, long upTo) {
    List<Layers.Layer> layers = new ArrayList<>();
    for (Entry entry : head.tail()) {
      for (Segment segment : entry.segments()) {
        if (entry.txid() > after && entry.txid() <= upTo && segment.mayHave(wanted)) {
          layers.add(log.files.layer(head.manifest().id(), segment, entry.txid()));
        }
      }
    }
    return layers;
  }

  private Rows visible(Rows rows) {
    return bases().dooms().isEmpty() || !keeps(Rule.ERASE_HIDES_AT_ONCE)
        ? rows
        : rows.filter(row -> !bases().isDoomed(row.key()));
  }

  private static boolean hasValue(Row row) {
    return !row.changes().isEmpty() && row.last().kind() != Change.Kind.DELETE;
  }
}
