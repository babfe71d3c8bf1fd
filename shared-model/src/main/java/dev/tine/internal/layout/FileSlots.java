package dev.tine.internal.layout;

import dev.tine.internal.files.Shares;
import dev.tine.internal.flow.States.Slot;
import dev.tine.internal.store.CellReader;
import dev.tine.internal.store.Value;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The keys of a state in files, in one run. */
final class FileSlots implements StateLayout.Slots {
  private final Shares shares;
  private final Consumer<Map<String, @Nullable Value>> rewrite;
  private final Map<String, @Nullable Value> changes = new HashMap<>();
  private long readBytes;
  private long writtenBytes;

  /** At the end of the run, {@code rewrite} is given the keys that have changed, if any have. */
  FileSlots(Shares shares, Consumer<Map<String, @Nullable Value>> rewrite) {
    this.shares = shares;
    this.rewrite = rewrite;
  }

  @Override
  public List<Slot> open(List<String> keys) {
    return keys.stream().map(this::slot).toList();
  }

  @Override
  public void finish() {
    if (!changes.isEmpty()) {
      rewrite.accept(changes);
    }
  }

  private Slot slot(String key) {
    Value before = shares.get(key);
    readBytes = CellReader.requireRoom(readBytes + size(before));
    return new Slot() {
      @Override
      public @Nullable Value get() {
        return before;
      }

      @Override
      public void set(@Nullable Value value) {
        writtenBytes = CellReader.requireRoom(writtenBytes + size(value));
        changes.put(key, value);
      }
    };
  }

  private static int size(@Nullable Value value) {
    return value == null ? 0 : value.bytes().size();
  }
}
