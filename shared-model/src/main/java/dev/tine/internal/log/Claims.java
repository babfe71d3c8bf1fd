package dev.tine.internal.log;

import dev.tine.internal.Host;
import dev.tine.internal.Rule;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeSet;

/**
 * Gives every writer its turn at keys that others keep changing. A writer whose transaction has
 * conflicted twice commits a <em>claim</em> on what it reads. Writers of those keys then wait, in
 * the order of their claims. No count depends on this.
 */
public final class Claims {
  /** No invocation lasts this long, so an older claim is a dead writer's. */
  private static final long OLDEST_MILLIS = 150_000;

  /** Some keys, and how long others wait for the writer once its turn has come. */
  public record Claim(Summary keys, long leaseMillis) {}

  private final Host host;

  /** The claims that this writer has waited out, which its commit ends for everyone. */
  private final Set<Long> expired = new TreeSet<>();

  private OptionalLong own = OptionalLong.empty();
  private long awaited;
  private long awaitedSince;

  Claims(Host host) {
    this.host = host;
  }

  boolean isHeld() {
    return own.isPresent();
  }

  void hold(long segment) {
    own = OptionalLong.of(segment);
  }

  /** Whether a segment must wait for another writer's turn. If not, it ends this writer's. */
  boolean mustWait(Head head, Draft draft) {
    if (mustWait(head, draft.writes())) {
      return true;
    }
    expired.forEach(draft::end);
    own.ifPresent(draft::end);
    return false;
  }

  /** Whether a claim before this writer's own is on any of some keys. */
  boolean mustWait(Head head, Summary keys) {
    long now = host.now();
    Map<Long, Claim> open = new LinkedHashMap<>();
    boolean beforeOwn = true;
    for (Entry entry : head.entries()) {
      for (Segment segment : entry.segments()) {
        segment.ends().forEach(open::remove);
        beforeOwn &= own.isEmpty() || segment.id() != own.getAsLong();
        if (beforeOwn && segment.claim().isPresent() && now - entry.time() < OLDEST_MILLIS) {
          open.put(segment.id(), segment.claim().get());
        }
      }
    }
    // Once its own claim is out of sight, all that are in sight are later.
    if (own.isPresent() && beforeOwn) {
      return false;
    }
    for (Map.Entry<Long, Claim> claim : open.entrySet()) {
      if (!expired.contains(claim.getKey()) && claim.getValue().keys().overlaps(keys)) {
        if (awaited != claim.getKey()) {
          awaited = claim.getKey();
          awaitedSince = now;
        }
        if (now - awaitedSince < claim.getValue().leaseMillis()) {
          return host.keeps(Rule.CLAIMS_TAKE_TURNS);
        }
        expired.add(claim.getKey());
      }
    }
    return false;
  }
}
