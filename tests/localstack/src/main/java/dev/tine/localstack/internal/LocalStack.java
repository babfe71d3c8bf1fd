package dev.tine.localstack.internal;

import cloud.localstack.docker.Container;
import cloud.localstack.docker.command.RunCommand;
import cloud.localstack.docker.command.StopCommand;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.UUID;
import java.util.regex.Pattern;

/** A LocalStack container, on a free port of the loopback interface. */
final class LocalStack implements AutoCloseable {
  /** The last image that starts without a token. */
  static final String IMAGE = "localstack/localstack:4.14.0";

  private static final Pattern READY = Pattern.compile("Ready\\.");

  private final String name = "tine-" + UUID.randomUUID();
  private final int port;

  LocalStack(String image) throws IOException {
    try (ServerSocket probe = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      port = probe.getLocalPort();
    }
    new Run(image, name, port)
        .withEnvironmentVariable("SERVICES", "dynamodb,kinesis,sqs")
        .withEnvironmentVariable("DISABLE_EVENTS", "1")
        .execute();
    try {
      Container.getRunningLocalstackContainer(name).waitForLogToken(READY);
    } catch (RuntimeException e) {
      close();
      throw e;
    }
  }

  String endpoint() {
    return "http://127.0.0.1:" + port;
  }

  @Override
  public void close() {
    new StopCommand(name).execute();
  }

  /** The library's own way to start publishes the port on every interface. */
  private static final class Run extends RunCommand {
    Run(String image, String name, int port) {
      super(image);
      addOptions("--name", name, "--publish", "127.0.0.1:" + port + ":4566");
    }
  }
}
