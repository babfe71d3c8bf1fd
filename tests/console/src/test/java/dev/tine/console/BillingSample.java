package dev.tine.console;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.stream.IntStream;

/** What the billing stack holds from its start, before a test closes any period. */
final class BillingSample {
  private BillingSample() {}

  /** Sends the example's own sample, and eight periods of a customer who skipped three. */
  static void sendTo(Up stack) throws IOException {
    Path sample = Path.of("../../examples/billing/sample");
    stack.post("/streams/customers", Files.readString(sample.resolve("customers.jsonl")));
    stack.post("/streams/events", Files.readString(sample.resolve("events.jsonl")));
    stack.post(
        "/streams/customers",
        """
        {"id":"octo","zone":"Europe/Berlin","anchorDay":31,"quota":99999999999}""");
    stack.post(
        "/streams/events",
        IntStream.of(2, 3, 4, 6, 7, 8, 11, 12)
            .mapToObj(
                month ->
                    call(
                        "octo",
                        Instant.parse("2026-%02d-01T12:00:00Z".formatted(month)),
                        month * 1_234_567L))
            .collect(joining("\n")));
  }

  static String call(String customer, Instant time, long tokens) {
    return """
        {"specversion":"1.0","source":"%1$s","id":"%2$s","type":"tokens","subject":"%1$s",\
        "time":"%2$s","data":{"model":"large","tokens":%3$d,"user":"u"}}"""
        .formatted(customer, time, tokens);
  }
}
