package dev.tine.local.internal.runtime;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tine.definition.internal.Role;
import dev.tine.definition.internal.Variables;
import dev.tine.emulators.internal.SetupException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.BlockingDeque;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.LinkedBlockingDeque;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/**
 * The copies of one function. As in Lambda, another starts when an event finds them all busy, up to
 * a limit. A copy that dies is replaced.
 */
public final class FunctionPool implements Invoker, AutoCloseable {
  private static final int LOG_LINES_SHOWN = 20;

  private final Role role;
  private final Path log;
  private final Consumer<String> notices;
  private final Map<String, FunctionProcess> copies = new ConcurrentHashMap<>();
  private final BlockingDeque<FunctionProcess> idle = new LinkedBlockingDeque<>();
  private final List<CompletableFuture<Boolean>> firstStarts = new CopyOnWriteArrayList<>();
  private final Queue<Runnable> unstarted = new ArrayDeque<>();
  private final AtomicInteger invocations = new AtomicInteger();
  private final AtomicInteger serial = new AtomicInteger();
  private final Workers keepers = new Workers();
  private volatile BiConsumer<String, byte[]> beforeReply = (copy, event) -> {};

  public FunctionPool(Role role, Path log, Consumer<String> notices) {
    this.role = role;
    this.log = log;
    this.notices = notices;
  }

  /**
   * Hands over the copy's name and the event as each invocation ends. If the listener kills the
   * copy, its reply is lost.
   */
  public void beforeEachReply(BiConsumer<String, byte[]> listener) {
    beforeReply = listener;
  }

  /** Starts the first of at most {@code limit} copies. */
  public synchronized void start(
      int limit, FunctionPackage function, Map<String, String> variables) {
    unstarted.addAll(Collections.nCopies(limit, () -> keepCopy(function, variables)));
    growTo(1);
  }

  /** Starts copies until there are so many, or the limit is reached. */
  public synchronized void growTo(int count) {
    while (firstStarts.size() < count && !unstarted.isEmpty() && !keepers.isStopping()) {
      unstarted.remove().run();
    }
  }

  private void keepCopy(FunctionPackage function, Map<String, String> variables) {
    CompletableFuture<Boolean> firstStart = new CompletableFuture<>();
    firstStarts.add(firstStart);
    keepers.repeat(role.handler(), () -> runCopy(function, variables, firstStart), notices);
  }

  public void awaitStart() throws IOException {
    if (!firstStarts.stream().allMatch(CompletableFuture::join)) {
      List<String> lines = new String(Files.readAllBytes(log), UTF_8).lines().toList();
      throw new SetupException(
          "The %s function stopped as it started. Its log begins:\n%s"
              .formatted(
                  role.handler(),
                  lines.stream().limit(LOG_LINES_SHOWN).collect(Collectors.joining("\n"))));
    }
  }

  /** Runs one copy until it dies, and returns how long to wait before starting the next. */
  private Duration runCopy(
      FunctionPackage function, Map<String, String> variables, CompletableFuture<Boolean> first)
      throws IOException {
    String name = role.handler() + serial.incrementAndGet();
    try (FunctionProcess copy = new FunctionProcess(role, builder(name, function, variables))) {
      copies.put(name, copy);
      boolean started = !keepers.isStopping() && copy.awaitStart();
      if (!started) {
        return Duration.ofSeconds(1);
      }
      idle.addLast(copy);
      first.complete(true);
      int status = copy.awaitExit();
      idle.remove(copy);
      if (!keepers.isStopping()) {
        notices.accept(
            "A copy of %s exited with status %d. Starting another."
                .formatted(role.handler(), status));
      }
      return Duration.ZERO;
    } finally {
      copies.remove(name);
      first.complete(false);
    }
  }

  private ProcessBuilder builder(
      String name, FunctionPackage function, Map<String, String> variables) {
    ProcessBuilder builder =
        new ProcessBuilder(function.command())
            .directory(function.root().toFile())
            .redirectErrorStream(true)
            .redirectOutput(ProcessBuilder.Redirect.appendTo(log.toFile()));
    Map<String, String> environment = builder.environment();
    // The user's own account must stay out of reach, and a proxy must not take loopback requests.
    environment.keySet().removeIf(key -> key.matches("AWS_.*|(?i:(https?|all)_proxy)"));
    environment.putAll(variables);
    environment.put(Variables.HANDLER, role.handler());
    environment.put("AWS_ACCESS_KEY_ID", name);
    environment.put("AWS_LAMBDA_FUNCTION_NAME", role.handler());
    environment.put("AWS_LAMBDA_FUNCTION_VERSION", "$LATEST");
    environment.put("AWS_LAMBDA_FUNCTION_MEMORY_SIZE", "512");
    environment.put("LAMBDA_TASK_ROOT", function.root().toString());
    environment.put("TZ", "UTC");
    return builder;
  }

  /** Invokes the copy that was used last, as Lambda favours a warm one, or waits for a free one. */
  @Override
  public Result invoke(byte[] event) throws InterruptedException {
    try {
      growTo(invocations.incrementAndGet());
      return invokeFreeCopy(event);
    } finally {
      invocations.decrementAndGet();
    }
  }

  private Result invokeFreeCopy(byte[] event) throws InterruptedException {
    Instant deadline = Instant.now().plus(role.timeout());
    while (!keepers.isStopping() && Instant.now().isBefore(deadline)) {
      FunctionProcess copy = idle.pollFirst(200, TimeUnit.MILLISECONDS);
      if (copy != null && copy.isAlive()) {
        Result result = copy.invoke(event);
        boolean wasAlive = copy.isAlive();
        copies.forEach(
            (name, one) -> {
              if (one.equals(copy)) {
                beforeReply.accept(name, event);
              }
            });
        idle.addFirst(copy);
        return wasAlive && !copy.isAlive() && result.kind() == Result.Kind.REPLIED
            ? copy.death()
            : result;
      }
    }
    return Result.lost("TooManyRequests", "No copy of " + role.handler() + " is free.");
  }

  /** Kills the named copy and returns its process id, or 0 if it is gone already. */
  public long kill(String name) {
    FunctionProcess copy = copies.get(name);
    return copy == null ? 0 : copy.kill();
  }

  public boolean isBusy() {
    return copies.values().stream().anyMatch(FunctionProcess::isBusy);
  }

  /** Kills a copy that is in the middle of an invocation. False if none is. */
  public boolean killBusy() {
    Optional<FunctionProcess> busy =
        copies.values().stream().filter(FunctionProcess::isBusy).findAny();
    busy.ifPresent(FunctionProcess::kill);
    return busy.isPresent();
  }

  @Override
  public void close() {
    keepers.stop();
    copies.values().forEach(FunctionProcess::kill);
    keepers.close();
  }
}
