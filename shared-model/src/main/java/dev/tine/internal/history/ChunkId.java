package dev.tine.internal.history;

import dev.tine.internal.TineException;
import dev.tine.internal.TineException.Kind;
import dev.tine.internal.keys.WindowScheme;
import dev.tine.internal.state.Addresses;
import dev.tine.internal.state.CellAddress;
import dev.tine.internal.store.Bytes;
import dev.tine.internal.store.ItemKey;
import dev.tine.internal.store.Receipt;
import java.time.Instant;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Where a chunk lies. A subject's chunks take turns over a few partitions, so that a busy subject
 * is no hot partition.
 *
 * @param subject a digest of the subject, so that no key holds the subject itself
 * @param stem the latest second of its records, then the lane, the epoch and the number in the txid
 *     that wrote it. Only one attempt has that lane and epoch, so no cell has this key before.
 */
public record ChunkId(String subject, int stripe, String stem) {
  /** How many partitions a subject has. */
  public static final int STRIPES = 8;

  /** Added to an epoch second so that none is negative. */
  private static final long YEAR_ZERO = 62_167_219_200L;

  private static final int TIME_DIGITS = 10;

  // A margin sorts just before its chunk.
  private static final String MARGIN = "a";
  private static final String CHUNK = "c";

  private static final Pattern REF =
      Pattern.compile(
          "([0-9a-f]{24})-([0-7])-([0-9a-f]{10}[0-9]{2}[0-9a-f]{1,16}x[0-9a-f]{1,8})-([0-9]{1,6})");

  /** One record of a chunk. Its text is what {@code tine events} shows and a cancel takes. */
  public record Ref(ChunkId chunk, int index) {
    public static Ref parse(String text) {
      Matcher parts = REF.matcher(text);
      if (!parts.matches()) {
        throw new TineException(
            Kind.BAD_REQUEST, "That is not the ref of a record. `tine events` lists them.");
      }
      return new Ref(
          new ChunkId(parts.group(1), Integer.parseInt(parts.group(2)), parts.group(3)),
          Integer.parseInt(parts.group(4)));
    }

    @Override
    public String toString() {
      return chunk.subject + "-" + chunk.stripe + "-" + chunk.stem + "-" + index;
    }
  }

  /** The id of a new chunk, which is the txid's chunk with this number. */
  public static ChunkId of(String subject, Instant latest, Receipt.Owner owner, int number) {
    String lane = (owner.lane() < 10 ? "0" : "") + owner.lane();
    return new ChunkId(
        digest(subject),
        (int) ((owner.txid() + owner.lane() + number) % STRIPES),
        sortKeyAt(latest)
            + lane
            + Long.toHexString(owner.epoch())
            + "x"
            + Integer.toHexString(number));
  }

  /** The id of the chunk that a cell of the history is, or is the margin of. */
  public static ChunkId at(Addresses addresses, ItemKey cell) {
    String[] words = cell.partition().substring(addresses.history().length()).split("#", -1);
    String sort = cell.sort();
    return new ChunkId(
        words[0], Integer.parseInt(words[1]), sort.substring(0, sort.lastIndexOf('-')));
  }

  public static boolean isChunk(ItemKey cell) {
    return CellAddress.of(cell).stem().endsWith(CHUNK);
  }

  /** The partitions of a subject's history. */
  public static List<String> partitions(Addresses addresses, String subject) {
    String digest = digest(subject);
    return IntStream.range(0, STRIPES)
        .mapToObj(stripe -> new ChunkId(digest, stripe, "").partition(addresses))
        .toList();
  }

  /** A sort key below those of all chunks that have a record of this time or later. */
  public static String sortKeyAt(Instant time) {
    return HexFormat.of()
        .toHexDigits(WindowScheme.nearestTime(time).getEpochSecond() + YEAR_ZERO, TIME_DIGITS);
  }

  public boolean isOf(String other) {
    return subject.equals(digest(other));
  }

  public int lane() {
    return Integer.parseInt(stem, TIME_DIGITS, TIME_DIGITS + 2, 10);
  }

  public ItemKey chunk(Addresses addresses) {
    return new CellAddress(partition(addresses), stem + "-" + CHUNK).in(lane());
  }

  public ItemKey margin(Addresses addresses) {
    return new CellAddress(partition(addresses), stem + "-" + MARGIN).in(lane());
  }

  private String partition(Addresses addresses) {
    return addresses.history() + subject + "#" + stripe;
  }

  private static String digest(String subject) {
    byte[] hash = Base64.getUrlDecoder().decode(Bytes.of(subject).digest());
    return HexFormat.of().formatHex(hash, 0, 12);
  }
}
