package dev.tine.rig;

import dev.tine.internal.store.Bytes;
import dev.tine.internal.store.FileStore;
import dev.tine.internal.store.MemoryFileStore;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;

/** Files in memory that count their requests, and let a test step in before one. */
public final class ScriptedFiles implements FileStore {
  public final MemoryFileStore memory;
  public Runnable beforeGet = () -> {};
  public Runnable beforeRequest = () -> {};
  public int puts;
  public int gets;
  public int lists;
  public long bytesPut;
  public long bytesRead;

  public ScriptedFiles(MemoryFileStore memory) {
    this.memory = memory;
  }

  @Override
  public void put(String name, Bytes content) {
    beforeRequest.run();
    puts++;
    bytesPut += content.size();
    memory.put(name, content);
  }

  @Override
  public Bytes get(String name) {
    return read(() -> memory.get(name));
  }

  @Override
  public Bytes get(String name, int from, int length) {
    return read(() -> memory.get(name, from, length));
  }

  @Override
  public List<String> list(String folder) {
    beforeRequest.run();
    lists++;
    return memory.list(folder);
  }

  @Override
  public void delete(Collection<String> names) {
    beforeRequest.run();
    memory.delete(names);
  }

  /** Every file by its name, as a backup would hold them. */
  public Map<String, Bytes> backup() {
    Map<String, Bytes> all = new TreeMap<>();
    memory.names().forEach(name -> all.put(name, memory.get(name)));
    return all;
  }

  public void restore(Map<String, Bytes> backup) {
    memory.delete(memory.names());
    backup.forEach(memory::put);
  }

  private Bytes read(Supplier<Bytes> request) {
    beforeRequest.run();
    beforeGet.run();
    Bytes found = request.get();
    gets++;
    bytesRead += found == null ? 0 : found.size();
    return found;
  }
}
