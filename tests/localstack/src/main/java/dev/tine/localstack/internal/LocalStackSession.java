package dev.tine.localstack.internal;

import java.io.IOException;
import org.jspecify.annotations.Nullable;
import org.junit.platform.launcher.LauncherSession;
import org.junit.platform.launcher.LauncherSessionListener;

/**
 * Runs LocalStack around a module's tests, and gives them its address as {@code tine.endpoint}. If
 * that property is set already, it names one that is running, and none is started.
 */
public final class LocalStackSession implements LauncherSessionListener {
  static final String ENDPOINT = "tine.endpoint";
  static final String IMAGE = "localstack.image";

  private @Nullable LocalStack started;

  /** JUnit calls this, having found the class as a service. */
  public LocalStackSession() {}

  @Override
  public void launcherSessionOpened(LauncherSession session) {
    if (System.getProperty(ENDPOINT, "").isEmpty()) {
      try {
        started = new LocalStack(System.getProperty(IMAGE, LocalStack.IMAGE));
      } catch (IOException | RuntimeException e) {
        throw new IllegalStateException(
            "Could not start LocalStack, which needs Docker. To use one that is running, give"
                + " -Dtine.endpoint=URL. The cause: "
                + e.getMessage(),
            e);
      }
      System.setProperty(ENDPOINT, started.endpoint());
    }
  }

  @Override
  public void launcherSessionClosed(LauncherSession session) {
    if (started != null) {
      started.close();
      started = null;
      System.clearProperty(ENDPOINT);
    }
  }
}
