package dev.tine.internal.sim;

import dev.tine.internal.store.Bytes;
import dev.tine.internal.store.FileStore;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A file store as one process sees it. Its requests are lost, late and repeated as a table's are.
 */
record FaultyFiles(Requests requests, Disk disk) implements FileStore {
  @Override
  public void put(String name, Bytes content) {
    requests.exchange(
        List.of("put", name),
        call ->
            requests.send(
                call,
                answered -> {
                  say("puts", name);
                  disk.put(name, content);
                }));
  }

  @Override
  public @Nullable Bytes get(String name) {
    return requests.read(
            List.of("get", name),
            call -> {
              say("reads", name);
              call.file = disk.files.get(name);
              if (call.file == null) {
                requests.schedule().trace.note(Event.MISSED_FILE);
              }
            })
        .file;
  }

  @Override
  public @Nullable Bytes get(String name, int from, int length) {
    Bytes whole = get(name);
    return whole == null ? null : whole.slice(from, length);
  }

  @Override
  public List<String> list(String folder) {
    return requests.read(List.of("list", folder), call -> call.names = disk.files.list(folder))
        .names;
  }

  @Override
  public void delete(Collection<String> names) {
    List<String> asked = List.copyOf(names);
    requests.exchange(
        List.of("delete", asked),
        call -> {
          for (String name : asked) {
            requests.send(
                call,
                answered -> {
                  say("deletes", name);
                  disk.delete(name);
                });
          }
        });
  }

  private void say(String deed, String name) {
    requests.schedule().trace.say(() -> requests.instance() + " " + deed + " " + name);
  }
}
