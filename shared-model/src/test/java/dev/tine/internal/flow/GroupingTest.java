package dev.tine.internal.flow;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tine.Decoders;
import dev.tine.Window;
import dev.tine.Windowed;
import dev.tine.internal.keys.Periods;
import dev.tine.internal.keys.WindowScheme;
import java.time.Instant;
import java.time.ZoneId;
import org.junit.jupiter.api.Test;

class GroupingTest {
  private static final Instant TIME = Instant.parse("2026-03-10T00:00:00Z");

  /** A tuple is a zone. */
  private final Grouping<Windowed<String>, String> periods =
      Grouping.by(
              new Graph().addRoot("stream", "in", Decoders.text()), zone -> "acme", String.class)
          .ownWindow(GroupingTest::fromThe31st, zone -> TIME);

  @Test
  void aStoredKeyGivesTheBoundsOfItsOwnWindow() {
    String stored = periods.shape().encode(march());
    assertThat(periods.shape().windowOf(stored))
        .isEqualTo(window("2026-02-28", "2026-02-27T23:00:00Z", "2026-03-30T22:00:00Z"));
  }

  private static Windowed<String> march() {
    return new Windowed<>("acme", fromThe31st("Europe/Berlin").containing(TIME).get(0));
  }

  private static WindowScheme fromThe31st(String zone) {
    return new WindowScheme(new Periods.AnchoredMonths(ZoneId.of(zone), 31), null, null);
  }

  private static Window window(String name, String start, String end) {
    return new Window(name, Instant.parse(start), Instant.parse(end));
  }
}
