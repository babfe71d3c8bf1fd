package dev.tine.internal.sim;

import dev.tine.internal.store.Bytes;
import dev.tine.internal.store.FileStore;
import java.util.Collection;
import java.util.List;

/** A store of files whose puts land, and then fail. */
record LostReplies(FileStore files) implements FileStore {
  @Override
  public void put(String name, Bytes content) {
    files.put(name, content);
    Scene.fail();
  }

  @Override
  public Bytes get(String name) {
    return files.get(name);
  }

  @Override
  public Bytes get(String name, int from, int length) {
    return files.get(name, from, length);
  }

  @Override
  public List<String> list(String folder) {
    return files.list(folder);
  }

  @Override
  public void delete(Collection<String> names) {
    files.delete(names);
  }
}
