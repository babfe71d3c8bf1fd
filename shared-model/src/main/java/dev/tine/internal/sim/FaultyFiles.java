package dev.tine.internal.sim;

import dev.tine.internal.store.Bytes;
import dev.tine.internal.store.FileStore;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A file store as one process sees it. Its requests are lost, late and repeated as the store's are.
 */
final class FaultyFiles implements FileStore {
  private final Requests requests;
  private final Network network;
  private final Trace trace;

  FaultyFiles(Requests requests, Network network) {
    this.trace = requests.schedule().trace;
    this.requests = requests;
    this.network = network;
  }

  @Override
  public void put(String name, Bytes content) {
    requests.exchange(
        List.of("put", name),
        call ->
            requests.send(
                call, answered -> network.changeFiles(() -> network.disk.put(name, content))));
  }

  @Override
  public @Nullable Bytes get(String name) {
    return requests.read(
            List.of("get", name),
            call -> {
              call.file = network.disk.get(name);
              if (call.file == null) {
                trace.note(Event.MISSED_FILE);
              }
            })
        .file;
  }

  @Override
  public List<String> list(String folder) {
    return requests.read(List.of("list", folder), call -> call.names = network.disk.list(folder))
        .names;
  }

  @Override
  public void delete(Collection<String> names) {
    List<String> asked = List.copyOf(names);
    requests.exchange(
        List.of("delete", asked),
        call ->
            asked.forEach(
                name ->
                    requests.send(
                        call,
                        answered -> {
                          trace.note(Event.DELETED_FILE);
                          network.changeFiles(() -> network.disk.delete(List.of(name)));
                        })));
  }
}
