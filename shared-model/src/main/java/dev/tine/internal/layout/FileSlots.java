package dev.tine.internal.layout;

import dev.tine.internal.files.Entry;
import dev.tine.internal.files.Shares;
import dev.tine.internal.flow.States.Slot;
import dev.tine.internal.store.CellReader;
import dev.tine.internal.store.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The keys of a state in files, in one run. */
final class FileSlots implements StateLayout.Slots {
  private final Shares shares;
  private final Consumer<List<Entry>> rewrite;
  private final List<Entry> changes = new ArrayList<>();
  private long readBytes;
  private long writtenBytes;

  /** At the end of the run, {@code rewrite} is given the keys that have changed, if any have. */
  FileSlots(Shares shares, Consumer<List<Entry>> rewrite) {
    this.shares = shares;
    this.rewrite = rewrite;
  }

  @Override
  public List<Slot> open(List<String> keys) {
    List<Entry> entries = new ArrayList<>(keys.size());
    for (String key : keys) {
      entries.add(new Entry(key));
    }
    shares.fill(entries, value -> readBytes = CellReader.requireRoom(readBytes + size(value)));
    List<Slot> slots = new ArrayList<>(keys.size());
    for (Entry entry : entries) {
      slots.add(new FileSlot(entry));
    }
    return slots;
  }

  @Override
  public void finish() {
    if (!changes.isEmpty()) {
      rewrite.accept(changes);
    }
  }

  private static int size(@Nullable Value value) {
    return value == null ? 0 : value.bytes().size();
  }

  private final class FileSlot implements Slot {
    private final Entry entry;
    private final @Nullable Value before;
    private boolean changed;

    FileSlot(Entry entry) {
      this.entry = entry;
      this.before = entry.value();
    }

    @Override
    public @Nullable Value get() {
      return before;
    }

    @Override
    public void set(@Nullable Value value) {
      writtenBytes = CellReader.requireRoom(writtenBytes + size(value));
      entry.set(value);
      if (!changed) {
        changed = true;
        changes.add(entry);
      }
    }
  }
}
