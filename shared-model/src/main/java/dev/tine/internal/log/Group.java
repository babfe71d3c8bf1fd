package dev.tine.internal.log;

import dev.tine.internal.Rule;
import dev.tine.internal.runs.FileRef;
import dev.tine.internal.runs.Layers;
import dev.tine.internal.runs.Row;
import dev.tine.internal.runs.Rows;
import dev.tine.internal.runs.SortedFileWriter;
import dev.tine.internal.runs.Span;
import dev.tine.internal.store.Bytes;
import dev.tine.internal.store.Item;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * The segments that one entry commits: its writer's own, and then each posted one that still holds.
 *
 * @param spent the ids of the posts that are of no more use once the entry has committed
 */
record Group(List<Segment> segments, List<Long> spent) {
  /** Takes a segment that has been checked up to the head. */
  static Group of(Log log, Head head, List<Posts.Post> posts, Segment own, int mostBytes) {
    Group group = new Group(new ArrayList<>(List.of(own)), new ArrayList<>());
    int bytes = own.bytesInEntry();
    for (Posts.Post post : posts) {
      Segment segment = post.segment();
      if (segment.id() == own.id()) {
        group.spent.add(own.id());
      } else if (isSpent(log, head, post) && log.host.keeps(Rule.POST_COMMITS_ONCE)) {
        group.spent.add(segment.id());
      } else if (head.reaches(post.checked())) {
        if (bytes < mostBytes
            && !(log.host.keeps(Rule.CHECK_WITHIN_GROUP)
                && post.reads().isChangedBy(log, head, group.segments))) {
          bytes += segment.bytesInEntry();
          group.segments.add(segment);
          group.spent.add(segment.id());
        }
      }
    }
    return group;
  }

  /**
   * The segments as their entry lists them. Small ones that follow each other share one file, since
   * every writer pays to read it. There a change has, for a txid, its segment's place among them.
   * They stay apart if that takes less room: mixed rows may compress too badly to fit an item.
   */
  List<Segment> joined(Log log, Head head) {
    List<Segment> joined = new ArrayList<>(segments);
    for (int from = 0, to = 1; from < segments.size(); from = to++) {
      while (to < segments.size() && segments.get(from).isInline() && segments.get(to).isInline()) {
        to++;
      }
      if (to - from > 1) {
        join(log, head, joined.subList(from, to));
      }
    }
    return joined;
  }

  private static void join(Log log, Head head, List<Segment> some) {
    List<Layers.Layer> layers = new ArrayList<>();
    for (Segment segment : some) {
      layers.add(log.files.layer(head.manifest().id(), segment, layers.size()));
    }
    int apart = some.stream().mapToInt(Segment::bytesInEntry).sum();
    SortedFileWriter writer = new SortedFileWriter(log.tuning.blockBytes());
    Rows rows = new Layers(log.host, layers).scan(Span.ALL);
    for (Row row = rows.next(); row != null && writer.size() <= apart; row = rows.next()) {
      writer.add(row, Item.NEVER);
    }
    SortedFileWriter.Sealed sealed = writer.finish();
    if (sealed.bytes().size() > apart) {
      return;
    }
    FileRef file = log.files.name(FileRef.Place.INLINE, head.txid(), sealed);
    some.replaceAll(segment -> segment.with(Optional.empty(), Bytes.EMPTY));
    some.set(0, some.get(0).with(Optional.of(file), sealed.bytes()));
  }

  /** Whether a post has committed already, or never can. */
  private static boolean isSpent(Log log, Head head, Posts.Post post) {
    if (head.txid() + 1 > post.stamp() + log.tuning.lag()) {
      return true;
    }
    List<Segment> later = head.segmentsAfter(post.checked());
    return later.stream().anyMatch(one -> one.id() == post.segment().id())
        || post.reads().isChangedBy(log, head, later);
  }
}
