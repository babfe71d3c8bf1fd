package dev.tine.internal.log;

import dev.tine.internal.Rule;
import java.util.ArrayList;
import java.util.List;

/**
 * The segments that one entry commits: its writer's own, and then each posted one that still holds.
 *
 * @param spent the ids of the posts that are of no more use once the entry has committed
 */
record Group(List<Segment> segments, List<Long> spent) {
  /** Takes a segment that has been checked up to the head. */
  static Group of(Log log, Head head, List<Posts.Post> posts, Segment own, int mostBytes) {
    Group group = new Group(new ArrayList<>(List.of(own)), new ArrayList<>());
    int bytes = own.inline().size();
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
          bytes += segment.inline().size() + 256;
          group.segments.add(segment);
          group.spent.add(segment.id());
        }
      }
    }
    return group;
  }

  /** Whether a post has committed already, or never can. */
  private static boolean isSpent(Log log, Head head, Posts.Post post) {
    if (head.txid() + 1 > post.stamp() + log.tuning.lag()) {
      return true;
    }
    if (!head.reaches(post.checked())) {
      return false;
    }
    List<Segment> later = new ArrayList<>();
    for (Entry entry : head.after(post.checked())) {
      if (entry.has(post.segment().id())) {
        return true;
      }
      later.addAll(entry.segments());
    }
    return post.reads().isChangedBy(log, head, later);
  }
}
