package dev.tine.local.internal.runtime;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.amazonaws.services.lambda.runtime.Context;
import com.amazonaws.services.lambda.runtime.RequestStreamHandler;
import dev.tine.definition.internal.Role;
import dev.tine.emulators.internal.SetupException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(180)
class FunctionPoolTest {
  @TempDir Path directory;

  /** Replies with its process id, unless the event tells it to fail or to die. */
  public static final class Handler implements RequestStreamHandler {
    @Override
    public void handleRequest(InputStream in, OutputStream out, Context context)
        throws IOException {
      switch (new String(in.readAllBytes(), UTF_8)) {
        case "fail" -> throw new IllegalStateException("Said \"no\".\nTwice.");
        case "die" -> Runtime.getRuntime().halt(7);
        case "meet" -> out.write(meet().getBytes(UTF_8));
        default -> out.write(Long.toString(ProcessHandle.current().pid()).getBytes(UTF_8));
      }
    }

    /** Returns once a second copy has come here too. */
    private static String meet() throws IOException {
      String pid = Long.toString(ProcessHandle.current().pid());
      Path room = Files.createDirectories(Path.of("room"));
      Files.writeString(room.resolve(pid), "");
      while (room.toFile().list().length < 2) {
        LockSupport.parkNanos(Duration.ofMillis(20).toNanos());
      }
      return pid;
    }
  }

  private FunctionPool pool(String handler, int limit) {
    List<String> command =
        List.of(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-XX:TieredStopAtLevel=1",
            "-cp",
            System.getProperty("java.class.path"),
            PortableRuntime.class.getName(),
            handler);
    FunctionPool pool = new FunctionPool(Role.INGEST, directory.resolve("log"), notice -> {});
    pool.start(limit, new FunctionPackage(directory, command), Map.of());
    return pool;
  }

  @Test
  void aCopySurvivesAnErrorAndIsReplacedWhenItDies() throws Exception {
    try (FunctionPool pool = pool(Handler.class.getName(), 1)) {
      pool.awaitStart();
      Result first = pool.invoke("pid".getBytes(UTF_8));

      Result failed = pool.invoke("fail".getBytes(UTF_8));
      assertThat(failed.kind()).isEqualTo(Result.Kind.FAILED);
      assertThat(failed.errorMessage()).isEqualTo("Said \"no\".\nTwice.");
      assertThat(pool.invoke("pid".getBytes(UTF_8))).isEqualTo(first);

      assertThat(pool.invoke("die".getBytes(UTF_8)).errorMessage()).contains("status 7");
      Result replaced = pool.invoke("pid".getBytes(UTF_8));
      assertThat(replaced.kind()).isEqualTo(Result.Kind.REPLIED);
      assertThat(replaced).isNotEqualTo(first);
    }
  }

  @Test
  void anotherCopyStartsOnlyWhenAllAreBusyAndNoneBeyondTheLimit() throws Exception {
    ExecutorService callers = Executors.newCachedThreadPool();
    try (FunctionPool pool = pool(Handler.class.getName(), 2)) {
      Result first = pool.invoke("pid".getBytes(UTF_8));
      assertThat(pool.invoke("pid".getBytes(UTF_8))).isEqualTo(first);
      assertThat(pool.kill("ingest2")).as("a second copy").isZero();

      Callable<Result> meet = () -> pool.invoke("meet".getBytes(UTF_8));
      Set<Result> replies = new HashSet<>();
      for (Future<Result> reply : callers.invokeAll(List.of(meet, meet, meet))) {
        replies.add(reply.get());
      }

      assertThat(replies).hasSize(2).contains(first);
      assertThat(pool.kill("ingest3")).as("a third copy").isZero();
      assertThat(pool.kill("ingest2")).isPositive();
    } finally {
      callers.shutdown();
    }
  }

  @Test
  void aFunctionThatCannotStartShowsItsLog() {
    try (FunctionPool pool = pool("NoSuchHandler", 1)) {
      assertThatThrownBy(pool::awaitStart)
          .isInstanceOf(SetupException.class)
          .hasMessageContaining("NoSuchHandler");
    }
  }
}
