package dev.tine.internal.read;

import dev.tine.internal.state.Layout;
import dev.tine.internal.store.Head;
import dev.tine.internal.store.Manifest;
import java.util.ArrayList;
import java.util.List;

/** The manifest and the head of each lane that it lists, as they were read. */
public record Lanes(Manifest manifest, List<Head> heads) {
  /** What is known before anything has been read. */
  public static Lanes none(Layout layout) {
    return new Lanes(Manifest.absent(layout.manifest()), List.of());
  }

  public int count() {
    return heads.size();
  }

  /** The last committed txid of a lane; 0 for one that had not been used. */
  public long committed(int lane) {
    return lane < heads.size() ? heads.get(lane).committed() : 0;
  }

  /** These lanes with a newer head for one of them. */
  public Lanes with(int lane, Head head) {
    List<Head> next = new ArrayList<>(heads);
    next.set(lane, head);
    return new Lanes(manifest, next);
  }
}
