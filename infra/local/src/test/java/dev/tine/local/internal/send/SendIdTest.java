package dev.tine.local.internal.send;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SendIdTest {
  private final UUID identity = UUID.randomUUID();
  @TempDir Path directory;

  private SendId take() throws IOException {
    return SendId.take(directory, identity, "", Duration.ofDays(1), () -> {});
  }

  @Test
  void anUnfinishedSendKeepsItsIdAndAFinishedOneDoesNot() throws IOException {
    UUID first;
    try (SendId cutShort = take()) {
      first = cutShort.id();
      assertThat(cutShort.isResumed()).isFalse();
    }
    try (SendId resumed = take()) {
      assertThat(resumed.id()).isEqualTo(first);
      assertThat(resumed.isResumed()).isTrue();
      resumed.finish();
    }
    try (SendId next = take()) {
      assertThat(next.id()).isNotEqualTo(first);
    }
  }

  @Test
  void twoSendsOfTheSameLinesAtOnceAreTwoSends() throws IOException {
    try (SendId one = take();
        SendId other = take()) {
      assertThat(other.id()).isNotEqualTo(one.id());
    }
  }

  @Test
  void ofTwoSendsAtOnceTheOneThatWasCutShortIsResumed() throws IOException {
    UUID cutShort;
    try (SendId one = take();
        SendId other = take()) {
      cutShort = other.id();
      one.finish();
    }
    try (SendId resumed = take()) {
      assertThat(resumed.id()).isEqualTo(cutShort);
    }
  }

  @Test
  void aSendThatTheStackHasForgottenIsNotResumed() throws IOException {
    take().close();
    try (Stream<Path> files = Files.list(directory)) {
      Path file = files.findFirst().orElseThrow();
      Files.setLastModifiedTime(file, FileTime.from(Instant.now().minus(Duration.ofDays(2))));
      assertThatThrownBy(this::take).hasMessageContainingAll("too long ago", file.toString());
    }
  }
}
