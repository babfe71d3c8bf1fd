package dev.tine.internal.sim;

import dev.tine.internal.runs.FileRef;
import dev.tine.internal.store.Bytes;
import dev.tine.internal.store.MemoryFileStore;
import java.util.List;

/** A store of files that all processes share. It tells the inventory of every change. */
final class Disk {
  final MemoryFileStore files = new MemoryFileStore();
  private final FileRef.Place place;
  private final Inventory inventory;

  Disk(FileRef.Place place, Inventory inventory) {
    this.place = place;
    this.inventory = inventory;
  }

  void put(String name, Bytes content) {
    files.put(name, content);
    if (isOfLog(name)) {
      inventory.arrived(Inventory.Name.of(place, name), content);
    }
  }

  void delete(String name) {
    files.delete(List.of(name));
    if (isOfLog(name)) {
      inventory.deleted(Inventory.Name.of(place, name));
    }
  }

  private static boolean isOfLog(String name) {
    return !name.endsWith("/outage");
  }
}
