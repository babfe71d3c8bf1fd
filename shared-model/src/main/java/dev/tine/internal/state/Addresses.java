package dev.tine.internal.state;

import dev.tine.internal.keys.KeyText;
import dev.tine.internal.store.ItemKey;
import dev.tine.internal.store.Table;
import java.util.List;
import java.util.Optional;

/** Where each of a topology's items lies, as docs/format.md describes it. */
public record Addresses(String topology) {
  /** The sort key of an item that has a partition to itself. */
  private static final String ONLY = "-";

  /** Bounds around every sort key that starts with an ASCII character. */
  public static final String FIRST = "!";

  public static final String LAST = "~";

  /**
   * The sort key of every key's cell starts with this letter. The next letter is then an upper
   * bound for all of them, whatever text they hold.
   */
  private static final String KEY = "k";

  public static final String FIRST_KEY = KEY;
  public static final String PAST_KEYS = "l";

  public ItemKey manifest() {
    return new ItemKey(Table.STATE, topology + "#manifest", ONLY);
  }

  public ItemKey head(int lane) {
    return new ItemKey(Table.STATE, topology + "#head#" + lane, ONLY);
  }

  public String intents(int lane) {
    return topology + "#intent#" + lane;
  }

  public ItemKey laneQueue(int lane) {
    return new ItemKey(Table.STATE, topology + "#queue#" + lane, ONLY);
  }

  public String holds() {
    return topology + "#holds";
  }

  /** All holds share a partition, so that one query lists them. A queue's shard is "". */
  public ItemKey hold(String source, String shard) {
    return new ItemKey(Table.STATE, holds(), sortKeyOf(source, shard));
  }

  /** The cells that list the files of a state in files. They lie in the home store. */
  public CellAddress fileList(String state) {
    return new CellAddress(topology + "#files#" + state, "f");
  }

  /**
   * The mark keeps two deployments of one topology apart, even if they are bound to the same place.
   */
  public String folder(String state, String mark, int lane) {
    return topology + "/" + state + "/" + mark + "/" + lane + "/";
  }

  /** The state whose cells lie in a partition, if any do. */
  public Optional<String> stateAt(String partition) {
    String prefix = topology + "#state#";
    int end = partition.startsWith(prefix) ? partition.indexOf('#', prefix.length()) : -1;
    return end < 0 ? Optional.empty() : Optional.of(partition.substring(prefix.length(), end));
  }

  /** The declared state that a generation's stored name belongs to. */
  public static String stateOf(String generation) {
    int dot = generation.indexOf('.');
    return dot < 0 ? generation : generation.substring(0, dot);
  }

  /** What the partition key of each cell of the history starts with. */
  public String history() {
    return topology + "#history#";
  }

  public String outbox(int stripe) {
    return topology + "#outbox#" + stripe;
  }

  /** The work that a lane's txids have left for the outbox. */
  public String chores(int lane) {
    return topology + "#chores#" + lane;
  }

  public String deadLetters() {
    return topology + "#dead";
  }

  public String shards() {
    return topology + "#shards";
  }

  /** All shards share a partition, so that one query lists them. */
  public ItemKey shardReceipt(String source, String shard) {
    return new ItemKey(Table.RECEIPTS, shards(), sortKeyOf(source, shard));
  }

  /** The source and the shard that a shard's receipt or a hold is for. */
  public static List<String> shardOf(ItemKey receipt) {
    return KeyText.split(receipt.sort().substring(KEY.length()));
  }

  public ItemKey receipt(String kind, String scope, String id) {
    String partition = topology + "#" + kind + "#" + KeyText.part(scope);
    return new ItemKey(
        Table.RECEIPTS, partition + KeyText.bounded("An id", KeyText.part(id)), ONLY);
  }

  /** The first list of the event ids of a subject on one day since the epoch. */
  public ItemKey idList(String stream, String subject, long day) {
    return receipt("ids", stream, subject + "." + day);
  }

  /** This receipt stays for good, since it is what says that a dead letter is no longer pending. */
  public ItemKey replayReceipt(String deadLetter) {
    return receipt("replay", "", deadLetter);
  }

  /** What the partition key of each of a state's cells starts with. */
  public String cellsOf(String state) {
    return topology + "#state#" + state + "#";
  }

  private static String sortKeyOf(String source, String shard) {
    return KEY + KeyText.part(source) + KeyText.part(shard);
  }
}
