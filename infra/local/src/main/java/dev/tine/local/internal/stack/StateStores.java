package dev.tine.local.internal.stack;

import static java.util.Objects.requireNonNull;

import dev.tine.definition.internal.Drivers;
import dev.tine.definition.internal.StoreBindings;
import dev.tine.definition.internal.Variables;
import dev.tine.emulators.internal.SetupException;
import dev.tine.emulators.internal.servers.StoreServer;
import dev.tine.local.internal.runtime.App;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/** The stores that a stack's states are bound to. A server that dies is started again. */
public final class StateStores {
  private final Map<String, StoreServer> servers = new LinkedHashMap<>();
  private final Map<String, URI> urls = new LinkedHashMap<>();
  private final Consumer<String> notices;
  private final Consumer<String> broken;

  /**
   * Starts each kind of server that is chosen, in a folder of that name under {@code data}.
   *
   * @param broken is told why, if a server dies and does not start again
   */
  StateStores(
      List<StoreChoice> choices,
      Path data,
      Resources resources,
      Consumer<String> notices,
      Consumer<String> broken) {
    this.notices = notices;
    this.broken = broken;
    for (StoreChoice choice : choices) {
      if (choice instanceof StoreChoice.Running running) {
        urls.put(choice.state(), running.url());
      } else if (choice instanceof StoreChoice.Started) {
        urls.put(
            choice.state(),
            servers.computeIfAbsent(choice.kind(), kind -> start(kind, data, resources)).url());
      } else {
        urls.put(choice.state(), URI.create(choice.kind()));
      }
    }
  }

  /** Refuses a state that the app lacks or that has two stores, and a store with no driver. */
  static void check(List<StoreChoice> choices, App app) throws IOException {
    Drivers drivers = Drivers.read(requireNonNull(app.zip().getParent()));
    Set<String> seen = new HashSet<>();
    for (StoreChoice choice : choices) {
      try {
        StoreBindings.requireState(app.topology(), choice.state());
        drivers.require(choice.kind());
      } catch (IllegalArgumentException e) {
        throw new SetupException(String.valueOf(e.getMessage()), e);
      }
      if (!seen.add(choice.state())) {
        throw new SetupException("The state '" + choice.state() + "' is given two stores.");
      }
    }
  }

  private StoreServer start(String kind, Path data, Resources resources) {
    StoreServer server = resources.add(StoreServer.start(kind, data.resolve(kind)));
    server.onCrash(() -> revive(kind, server));
    notices.accept(
        "The %s server is process %d, at %s".formatted(kind, server.pid(), server.url()));
    if (!StoreServer.isDurable(kind)) {
      notices.accept("It keeps nothing on disk, so its states end when it stops.");
    }
    return server;
  }

  private void revive(String kind, StoreServer server) {
    notices.accept("The " + kind + " server died. Starting it again.");
    try {
      server.restart();
      notices.accept("The %s server is back, as process %d.".formatted(kind, server.pid()));
    } catch (SetupException e) {
      broken.accept(String.valueOf(e.getMessage()));
    }
  }

  /** What tells the functions where the states are. */
  Map<String, String> environment() {
    return urls.isEmpty() ? Map.of() : Map.of(Variables.STORES, StoreBindings.write(urls));
  }

  /** The servers that the stack has started, and that keep their data through a kill. */
  public List<StoreServer> durableServers() {
    return servers.entrySet().stream()
        .filter(server -> StoreServer.isDurable(server.getKey()))
        .map(Map.Entry::getValue)
        .toList();
  }
}
