package dev.tine.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
@OwnStack
class SoakIT {
  @Test
  void aShortSoakLosesDoublesAndTearsNothing() throws IOException {
    assertThat(soak())
        .matches("5 kills, [1-9]\\d+ records, [1-9]\\d* reads: 0 lost, 0 doubled, 0 torn");
  }

  @Tag("server")
  @Test
  void aSoakThroughKafkaIsExactAndKillsTheBrokerToo() throws IOException {
    assertExact("5 kills and 1 of the server, ", "--kafka");
  }

  /** {@link StoresIT} has those on the large servers, and runs them beside these. */
  @Tag("server")
  @Test
  void aSoakOnMemcachedIsExact() throws IOException {
    assertExact("5 kills, ", "--store", "counts=memcached");
  }

  @Tag("server")
  @Test
  void aSoakOnS3IsExactAndKillsTheServerToo() throws IOException {
    assertExact("5 kills and 1 of the server, ", "--store", "counts=s3");
  }

  static void assertExact(String kills, String... options) throws IOException {
    assertThat(soak(options)).startsWith(kills).endsWith(" reads: 0 lost, 0 doubled, 0 torn");
  }

  /** Five kills are one of each kind in the cycle, with the shard split in their midst. */
  private static String soak(String... options) throws IOException {
    ProcessBuilder soak = Tine.packaged(Tine.command("soak", "--kills", "5"));
    soak.command().addAll(List.of(options));
    return Tine.run(Tine.startingFast(soak)).success();
  }
}
