package dev.tine.internal.sim;

import dev.tine.internal.store.Bytes;
import dev.tine.internal.store.FileStore;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The bucket as one process sees it. To its {@link Cues}, a put is "put OBJECT". */
record CuedFiles(FileStore target, Cues cues) implements FileStore {
  @Override
  public void put(String name, Bytes content) {
    try {
      cues.reach("put OBJECT");
    } catch (Scene.Unnoticed e) {
      return;
    }
    target.put(name, content);
    cues.reach("put OBJECT done");
  }

  @Override
  public @Nullable Bytes get(String name) {
    return target.get(name);
  }

  @Override
  public @Nullable Bytes get(String name, int from, int length) {
    return target.get(name, from, length);
  }

  @Override
  public List<String> list(String folder) {
    return target.list(folder);
  }

  @Override
  public void delete(Collection<String> names) {
    target.delete(names);
  }
}
