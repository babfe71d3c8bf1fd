package dev.tine.internal.http;

import dev.tine.internal.json.Json;
import dev.tine.internal.plan.HistorySpec;
import dev.tine.internal.read.Events;
import dev.tine.internal.read.OutboxEntries;
import dev.tine.internal.read.Queries;
import dev.tine.internal.store.Bytes;
import java.time.Instant;
import java.util.Base64;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** The replies of the routes that list a subject's events and the outbox, as JSON text. */
public record HistoryReplies(Queries queries) {
  /** A page of a subject's records whose times are from {@code from} and before {@code to}. */
  public String events(
      String subject, @Nullable String from, @Nullable String to, @Nullable String cursor) {
    return QueryReplies.reply(
        () -> {
          Events.Filter filter =
              new Events.Filter(
                  HistorySpec.requireSubject(subject),
                  from == null ? Instant.MIN : Moments.parse("from", from),
                  to == null ? Instant.MAX : Moments.parse("to", to));
          Events.Page page = queries.events(filter, QueryReplies.cursor(cursor));
          StringJoiner items = new StringJoiner(",");
          page.events().forEach(event -> items.add(Json.write(fields(event))));
          return ReplyText.page(items, page.next());
        });
  }

  /** A page of the outbox, or of the entries of one subject. */
  public String outbox(@Nullable String subject, @Nullable String cursor) {
    return QueryReplies.reply(
        () -> {
          OutboxEntries.Page page =
              queries.outbox(
                  Optional.ofNullable(subject).map(HistorySpec::requireSubject),
                  QueryReplies.cursor(cursor));
          StringJoiner items = new StringJoiner(",");
          page.entries().forEach(entry -> items.add(entry.listed()));
          return ReplyText.page(items, page.next());
        });
  }

  /** A record that is not UTF-8 has no text, and is given in base64 instead. */
  private static Map<String, @Nullable Object> fields(Events.Event event) {
    String text = event.data().toString();
    boolean isText = Bytes.of(text).equals(event.data());
    Map<String, @Nullable Object> fields =
        ReplyText.fields(
            "ref",
            event.ref(),
            "stream",
            event.stream(),
            "time",
            event.time().toString(),
            "record",
            isText ? text : null,
            "cancelled",
            event.cancelled(),
            "late",
            event.late());
    if (!isText) {
      fields.put("base64", Base64.getEncoder().encodeToString(event.data().array()));
    }
    return fields;
  }
}
