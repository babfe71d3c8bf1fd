package dev.tine.e2e;

import dev.tine.emulators.internal.Directories;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;
import org.junit.jupiter.api.parallel.ResourceLocksProvider;

/**
 * Starts the stack that a class {@link Shares} when it is first needed, and stops it after the last
 * such class, since even an idle one polls.
 */
final class SharedStacks
    implements ParameterResolver, AfterEachCallback, AfterAllCallback, ResourceLocksProvider {
  private record Shared(Path directory, RunningStack stack) implements AutoCloseable {
    static Shared start(String example) {
      try {
        Path directory = Files.createTempDirectory("tine e2e ");
        return new Shared(directory, RunningStack.of(example, directory));
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }

    @Override
    public void close() throws IOException {
      stack.close();
      Directories.delete(directory);
    }
  }

  @Override
  public Set<Lock> provideForClass(Class<?> tests) {
    return Set.of(new Lock(exampleOf(tests)));
  }

  @Override
  public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
    return parameter.getParameter().getType() == RunningStack.class;
  }

  @Override
  public RunningStack resolveParameter(ParameterContext parameter, ExtensionContext context) {
    return stack(context);
  }

  /** So a request that AWS would deny fails the test that caused it. */
  @Override
  public void afterEach(ExtensionContext context) {
    stack(context).process().requests().check();
  }

  @Override
  public void afterAll(ExtensionContext context) throws IOException {
    String example = exampleOf(context.getRequiredTestClass());
    Shared done = Sharers.leave(example) ? stacks(context).remove(example, Shared.class) : null;
    if (done != null) {
      done.close();
    }
  }

  private static ExtensionContext.Store stacks(ExtensionContext context) {
    return context.getStore(
        ExtensionContext.StoreScope.LAUNCHER_SESSION, ExtensionContext.Namespace.GLOBAL);
  }

  private static RunningStack stack(ExtensionContext context) {
    return stacks(context)
        .computeIfAbsent(exampleOf(context.getRequiredTestClass()), Shared::start, Shared.class)
        .stack();
  }

  private static String exampleOf(Class<?> tests) {
    return tests.getAnnotation(Shares.class).value();
  }
}
