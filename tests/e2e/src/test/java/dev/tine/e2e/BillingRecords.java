package dev.tine.e2e;

import dev.tine.local.internal.http.Wire;
import java.util.Map;
import java.util.UUID;

/** Records for the streams of the billing example. */
final class BillingRecords {
  private BillingRecords() {}

  static String customer(String id, int anchorDay, long quota) {
    return json(Map.of("id", id, "zone", "UTC", "anchorDay", anchorDay, "quota", quota));
  }

  /** Terms that replace a customer's from before any event. */
  static String backdated(String id, int anchorDay, long quota) {
    return "{\"since\":\"2000-01-01T00:00:00Z\"," + customer(id, anchorDay, quota).substring(1);
  }

  /** An event of the type "tokens", with an id of its own. */
  static String tokens(String customer, String time, String model, long tokens) {
    return json(
        Map.of(
            "specversion",
            "1.0",
            "source",
            "test",
            "id",
            UUID.randomUUID().toString(),
            "type",
            "tokens",
            "subject",
            customer,
            "time",
            time,
            "data",
            Map.of("model", model, "tokens", tokens, "user", "u" + tokens % 3)));
  }

  private static String json(Map<String, Object> fields) {
    return Wire.JSON.valueToTree(fields).toString();
  }
}
