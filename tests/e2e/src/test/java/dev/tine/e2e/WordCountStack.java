package dev.tine.e2e;

import dev.tine.emulators.internal.Directories;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;

/** The one word count that the tests in a JVM share, since a start takes seconds. */
final class WordCountStack implements ParameterResolver {
  private record Shared(Path directory, RunningStack stack) implements AutoCloseable {
    static Shared start() {
      try {
        Path directory = Files.createTempDirectory("tine e2e ");
        return new Shared(directory, RunningStack.of("wordcount", directory));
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
  public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
    return parameter.getParameter().getType() == RunningStack.class;
  }

  @Override
  public RunningStack resolveParameter(ParameterContext parameter, ExtensionContext context) {
    return context
        .getStore(ExtensionContext.StoreScope.LAUNCHER_SESSION, ExtensionContext.Namespace.GLOBAL)
        .computeIfAbsent(Shared.class, type -> Shared.start(), Shared.class)
        .stack();
  }
}
