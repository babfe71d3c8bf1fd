package dev.tine.emulators.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tine.emulators.internal.AwsJson.Service;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigInteger;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(300)
class EmulatorTest {
  @TempDir Path directory;

  @Test
  void tablesKeepTheirItemsOverARestart() throws IOException {
    Map<String, Object> key = Map.of("pk", Map.of("S", "a"), "sk", Map.of("S", "b"));
    try (Emulator first = Emulator.dynamoDb(directory.resolve("with space"))) {
      Tables tables = Tables.create(first.endpoint(), "test");
      new AwsJson(Service.DYNAMODB, first.endpoint())
          .call("PutItem", Map.of("TableName", tables.state(), "Item", key));
    }
    try (Emulator second = Emulator.dynamoDb(directory.resolve("with space"))) {
      Tables tables = Tables.create(second.endpoint(), "test");
      JsonNode found =
          new AwsJson(Service.DYNAMODB, second.endpoint())
              .call("GetItem", Map.of("TableName", tables.state(), "Key", key));
      assertThat(found.at("/Item/sk/S").asText()).isEqualTo("b");
    }
  }

  @Test
  void aClientThatDiesInTheMiddleOfARequestLeavesBothEmulatorsRunning() throws IOException {
    try (Emulator dynamo = Emulator.dynamoDb();
        Emulator kinesis = Emulator.kinesis(directory)) {
      for (URI endpoint : List.of(dynamo.endpoint(), kinesis.endpoint())) {
        try (Socket socket = new Socket(endpoint.getHost(), endpoint.getPort())) {
          socket
              .getOutputStream()
              .write("POST / HTTP/1.1\r\nHost: h\r\nContent-Length: 9\r\n\r\n{".getBytes(UTF_8));
          socket.shutdownOutput();
          socket.getInputStream().readAllBytes();
        }
      }

      JsonNode tables =
          new AwsJson(Service.DYNAMODB, dynamo.endpoint()).call("ListTables", Map.of());
      JsonNode streams =
          new AwsJson(Service.KINESIS, kinesis.endpoint()).call("ListStreams", Map.of());
      assertThat(tables.get("TableNames")).isEmpty();
      assertThat(streams.get("StreamNames")).isEmpty();
    }
  }

  @Test
  void sequenceNumbersKeepRisingOverARestart() throws IOException {
    BigInteger before = putOneRecord();
    assertThat(putOneRecord()).isGreaterThan(before);
  }

  @Test
  void aStreamKeepsItsRecordsForACentury() throws IOException {
    putOneRecord();
    try (Emulator emulator = Emulator.kinesis(directory)) {
      JsonNode stream =
          new AwsJson(Service.KINESIS, emulator.endpoint())
              .call("DescribeStream", Map.of("StreamName", "s"));
      assertThat(stream.at("/StreamDescription/RetentionPeriodHours").asInt())
          .isGreaterThan(100 * 366 * 24);
    }
  }

  private BigInteger putOneRecord() throws IOException {
    try (Emulator emulator = Emulator.kinesis(directory)) {
      AwsJson kinesis = new AwsJson(Service.KINESIS, emulator.endpoint());
      kinesis.create("CreateStream", Map.of("StreamName", "s", "ShardCount", 1));
      kinesis.awaitActive(
          "DescribeStream", Map.of("StreamName", "s"), "/StreamDescription/StreamStatus");
      JsonNode put =
          kinesis.call("PutRecord", Map.of("StreamName", "s", "PartitionKey", "p", "Data", "eA=="));
      return new BigInteger(put.path("SequenceNumber").asText());
    }
  }

  @Test
  @Tag("slow")
  void racingInstallsLeaveOneCompleteCopy() throws IOException {
    Supplier<Path> install =
        () -> {
          try {
            return NodePackages.installIn(directory);
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          }
        };
    CompletableFuture<Path> other = CompletableFuture.supplyAsync(install);
    Path home = install.get();

    assertThat(other.join()).isEqualTo(home);
    assertThat(home.resolve("node_modules/dynalite/package.json")).exists();
    try (Stream<Path> entries = Files.list(directory)) {
      assertThat(entries).containsExactly(home);
    }
  }

  @Test
  void anEmulatorDiesWhenItsParentIsKilled() throws Exception {
    Process parent =
        ChildProcesses.start(
            new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-cp",
                System.getProperty("java.class.path"),
                Parent.class.getName()));
    URI endpoint = URI.create(parent.inputReader(UTF_8).readLine());
    assertThat(listens(endpoint)).isTrue();

    ChildProcesses.kill(parent);

    for (int i = 0; i < 600 && listens(endpoint); i++) {
      Thread.sleep(100);
    }
    assertThat(listens(endpoint)).isFalse();
  }

  private static boolean listens(URI endpoint) {
    try (Socket socket = new Socket(endpoint.getHost(), endpoint.getPort())) {
      return socket.isConnected();
    } catch (IOException refused) {
      return false;
    }
  }

  static final class Parent {
    public static void main(String[] args) throws InterruptedException {
      System.out.println(Emulator.dynamoDb().endpoint());
      Thread.sleep(Long.MAX_VALUE);
    }
  }
}
