package dev.tine.memcached.internal;

import static java.util.Objects.requireNonNull;

import com.spotify.folsom.GetResult;
import com.spotify.folsom.MemcacheClient;
import com.spotify.folsom.MemcacheStatus;
import dev.tine.internal.FanOut;
import dev.tine.internal.store.ByteWriter;
import dev.tine.internal.store.Bytes;
import dev.tine.internal.store.Item;
import dev.tine.internal.store.ItemBytes;
import dev.tine.internal.store.ItemKey;
import dev.tine.internal.store.Lifetime;
import dev.tine.internal.store.OrderedStore;
import dev.tine.internal.store.ScannableStore;
import dev.tine.internal.store.Table;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The items of one mark. Memcached's keys are short and cannot hold spaces, so an item is stored
 * under a digest of its key, and carries the key itself in its value.
 */
final class MemcachedItems implements ScannableStore {
  /** The same as DynamoDB's, which is well within Memcached's default of 1 MB. */
  static final Sizes SIZES = new Sizes(400 << 10, 1 << 10);

  private static final int KEYS_PER_REQUEST = 200;
  private static final int PAGE_BYTES = 4 << 20;
  private static final String NAMES = "tine:";

  private final List<Node> nodes;
  private final FanOut fanOut;
  private final String token;
  private final IntConsumer checkNode;

  /** A key or a put, with the name that Memcached has for its item. */
  private record Named<T>(String name, T subject) {}

  /**
   * Makes a view, which sends nothing yet.
   *
   * @param checkNode throws if the server with this index may have lost anything
   */
  MemcachedItems(List<Node> nodes, FanOut fanOut, String token, IntConsumer checkNode) {
    this.nodes = nodes;
    this.fanOut = fanOut;
    this.token = token;
    this.checkNode = checkNode;
  }

  @Override
  public Sizes sizes() {
    return SIZES;
  }

  @Override
  public Map<ItemKey, Item> get(Collection<ItemKey> keys) {
    Map<ItemKey, Item> found = new ConcurrentHashMap<>();
    onTheirNodes(
        Set.copyOf(keys),
        key -> key,
        (node, some) -> {
          Map<String, GetResult<byte[]>> stored = node.read(names(some));
          for (Named<ItemKey> key : some) {
            GetResult<byte[]> result = stored.get(key.name());
            if (result != null) {
              found.put(key.subject(), ItemBytes.decode(key.subject(), result.getValue()));
            }
          }
        });
    return new HashMap<>(found);
  }

  @Override
  public List<Put> put(List<Put> puts) {
    Set<ItemKey> landed = ConcurrentHashMap.newKeySet();
    onTheirNodes(puts, put -> put.item().key(), (node, some) -> putOn(node, some, landed));
    return puts.stream().filter(put -> !landed.contains(put.item().key())).toList();
  }

  /** Memcached's condition is its own number for an item, so each version is first read with it. */
  private static void putOn(Node node, List<Named<Put>> puts, Set<ItemKey> landed) {
    List<Named<Put>> replacing =
        puts.stream().filter(put -> put.subject().expected() != Put.ABSENT).toList();
    Map<String, GetResult<byte[]>> stored =
        replacing.isEmpty() ? Map.of() : node.read(names(replacing));
    List<Named<Put>> possible =
        puts.stream()
            .filter(put -> put.subject().expected() == version(put, stored.get(put.name())))
            .toList();
    List<MemcacheStatus> answers =
        node.write(possible, (memcached, put) -> write(memcached, put, stored.get(put.name())));
    for (int i = 0; i < possible.size(); i++) {
      if (node.stored(answers.get(i))) {
        landed.add(possible.get(i).subject().item().key());
      }
    }
  }

  private static long version(Named<Put> put, @Nullable GetResult<byte[]> old) {
    return old == null
        ? Put.ABSENT
        : ItemBytes.decode(put.subject().item().key(), old.getValue()).version();
  }

  /**
   * The client turns a lifetime of 30 days or more into a date, which is how Memcached reads it.
   */
  private static CompletionStage<MemcacheStatus> write(
      MemcacheClient<byte[]> memcached, Named<Put> put, @Nullable GetResult<byte[]> old) {
    byte[] value = ItemBytes.encode(put.subject().item());
    int seconds = Lifetime.seconds(put.subject().item(), Instant.now());
    return old == null
        ? memcached.add(put.name(), value, seconds)
        : memcached.set(put.name(), value, seconds, old.getCas());
  }

  @Override
  public void delete(Collection<ItemKey> keys) {
    onTheirNodes(
        Set.copyOf(keys),
        key -> key,
        (node, some) -> node.write(names(some), MemcacheClient::delete).forEach(node::stored));
  }

  /**
   * Goes by the items' names. Every page has each server name all its items, and takes the next of
   * them. Those of other marks are left out, so a page may end on a name and not on a key.
   */
  @Override
  public OrderedStore.Page scan(
      Table table, String partitionPrefix, @Nullable ItemKey after, int limit) {
    String last = after == null ? "" : after.partition().equals(NAMES) ? after.sort() : name(after);
    NavigableMap<String, Integer> sizes = new TreeMap<>();
    for (Node node : nodes) {
      node.crawler()
          .crawl(
              (name, size) -> {
                if (name.startsWith(NAMES) && name.compareTo(last) > 0) {
                  sizes.put(name, size);
                  if (sizes.size() > limit + 1) {
                    sizes.pollLastEntry();
                  }
                }
              });
    }
    List<String> page = new ArrayList<>();
    for (long bytes = 0; !sizes.isEmpty() && page.size() < limit && bytes < PAGE_BYTES; ) {
      Map.Entry<String, Integer> next = requireNonNull(sizes.pollFirstEntry());
      page.add(next.getKey());
      bytes += next.getValue();
    }
    return new OrderedStore.Page(
        own(table, page).stream()
            .filter(item -> item.key().partition().startsWith(partitionPrefix))
            .toList(),
        sizes.isEmpty() ? null : new ItemKey(table, NAMES, page.get(page.size() - 1)));
  }

  /** Those of the items with some names that are of this mark, in the order of their names. */
  private Collection<Item> own(Table table, List<String> names) {
    Map<String, Item> own = new TreeMap<>();
    for (int index = 0; index < nodes.size(); index++) {
      int server = index;
      List<String> share = names.stream().filter(name -> serverOf(name) == server).toList();
      if (!share.isEmpty()) {
        nodes
            .get(index)
            .read(share)
            .forEach(
                (name, found) ->
                    ItemBytes.find(table, found.getValue())
                        .filter(item -> name(item.key()).equals(name))
                        .ifPresent(item -> own.put(name, item)));
      }
      checkNode.accept(index);
    }
    return own.values();
  }

  private int serverOf(String name) {
    return Math.floorMod(name.hashCode(), nodes.size());
  }

  /** Works through each server's share, and checks that server once all of it has been answered. */
  private <T> void onTheirNodes(
      Collection<T> subjects, Function<T, ItemKey> keyOf, BiConsumer<Node, List<Named<T>>> work) {
    Map<Integer, List<Named<T>>> shares = new HashMap<>();
    for (T subject : subjects) {
      String name = name(keyOf.apply(subject));
      shares
          .computeIfAbsent(serverOf(name), index -> new ArrayList<>())
          .add(new Named<>(name, subject));
    }
    List<Map.Entry<Integer, List<Named<T>>>> used = List.copyOf(shares.entrySet());
    fanOut.run(
        used.size(),
        i -> {
          int index = used.get(i).getKey();
          List<Named<T>> share = used.get(i).getValue();
          for (int from = 0; from < share.size(); from += KEYS_PER_REQUEST) {
            work.accept(
                nodes.get(index),
                share.subList(from, Math.min(from + KEYS_PER_REQUEST, share.size())));
          }
          checkNode.accept(index);
        });
  }

  /** This is a stored form: a change to it, or to the choice of server, would hide every item. */
  private String name(ItemKey key) {
    ByteWriter whole =
        new ByteWriter()
            .text(token)
            .text(key.table().name())
            .text(key.partition())
            .text(key.sort());
    return NAMES + new Bytes(whole.toByteArray()).digest();
  }

  private static <T> List<String> names(List<Named<T>> named) {
    return named.stream().map(Named::name).toList();
  }
}
