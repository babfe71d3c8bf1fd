package dev.tine.meters.internal.billing;

import dev.tine.RouteReads;
import dev.tine.RouteReply;
import dev.tine.RouteRequest;
import dev.tine.meters.internal.text.Plain;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.Currency;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Answers with invoices as they stand. */
record InvoiceRoutes(Invoices invoices) {
  private static final int PAGE_SUBJECTS = 200;
  private static final int PAGE_KEYS = 10_000;
  private static final int PAGE_LINES = 1_000;

  RouteReply one(RouteRequest request, RouteReads stored) {
    String subject = Plain.text(request.path("subject"));
    Invoice invoice = invoices.on(new Usage(stored), subject, day(request), request.now());
    return invoice.lacks().isEmpty() ? RouteReply.json(json(invoice, stored)) : refusal(invoice);
  }

  /**
   * A page of the invoices that have anything on them, or the one that is asked for. Its cursor is
   * its last subject.
   */
  RouteReply all(RouteRequest request, RouteReads stored) {
    Optional<LocalDate> day = day(request);
    Usage usage = new Usage(stored);
    Optional<String> only = request.parameter("subject").map(Plain::text).or(request::heldTo);
    Function<String, Optional<String>> after =
        last ->
            only.isPresent()
                ? only.filter(own -> last.isEmpty())
                : usage.subjectAfter(invoices.meters(), last);
    List<Object> page = new ArrayList<>();
    String last = request.parameter("cursor").orElse("");
    Optional<String> next = after.apply(last);
    for (int subjects = 0, lines = 0;
        next.isPresent()
            && subjects < PAGE_SUBJECTS
            && lines < PAGE_LINES
            && usage.keysRead() < PAGE_KEYS;
        subjects++, next = after.apply(last)) {
      last = next.get();
      Invoice invoice = invoices.on(usage, last, day, request.now());
      if (!invoice.lacks().isEmpty()) {
        return refusal(invoice);
      }
      if (only.isPresent() || !invoice.lines().isEmpty() || !invoice.unread().isEmpty()) {
        page.add(json(invoice, stored));
        lines += invoice.lines().size();
      }
    }
    Map<String, @Nullable Object> reply = new LinkedHashMap<>();
    reply.put("items", page);
    reply.put("cursor", next.isPresent() ? last : null);
    return RouteReply.json(reply);
  }

  private static RouteReply refusal(Invoice invoice) {
    return RouteReply.problem(
        409, invoice.lacks().get(0) + " `tine statements` has what has been issued.");
  }

  private static Optional<LocalDate> day(RouteRequest request) {
    try {
      return request.parameter("period").map(LocalDate::parse);
    } catch (DateTimeParseException e) {
      throw new IllegalArgumentException(
          "'period' is any day of the period, such as 2026-03-15, and not '%.100s'."
              .formatted(e.getParsedString()),
          e);
    }
  }

  private Map<String, @Nullable Object> json(Invoice invoice, RouteReads stored) {
    List<Object> lines = new ArrayList<>();
    List<Object> unpriced = new ArrayList<>();
    BigDecimal total = invoices.currency().map(Cost.NOTHING::roundedTo).orElse(BigDecimal.ZERO);
    for (Invoice.Line line : invoice.lines()) {
      Map<String, Object> fields = new LinkedHashMap<>();
      fields.put("meter", line.meter());
      fields.put("groupBy", line.groupBy());
      fields.put("quantity", Plain.number(line.quantity()));
      line.amount().ifPresent(amount -> fields.put("amount", amount.toPlainString()));
      (line.amount().isPresent() ? lines : unpriced).add(fields);
      total = total.add(line.amount().orElse(BigDecimal.ZERO));
    }
    Map<String, @Nullable Object> fields = new LinkedHashMap<>();
    fields.put("subject", invoice.subject());
    fields.put("from", invoice.period().start().toString());
    fields.put("to", invoice.period().end().toString());
    fields.put("currency", invoices.currency().map(Currency::getCurrencyCode).orElse(null));
    fields.put("closed", !invoice.period().end().isAfter(stored.closedBefore()));
    fields.put("total", total.toPlainString());
    fields.put("lines", lines);
    if (!unpriced.isEmpty()) {
      fields.put("unpriced", unpriced);
    }
    if (!invoice.unread().isEmpty()) {
      fields.put("unread", invoice.unread().stream().map(InvoiceRoutes::json).toList());
    }
    return fields;
  }

  private static Map<String, Object> json(Invoice.Gap gap) {
    Map<String, Object> fields = new LinkedHashMap<>();
    fields.put("meter", gap.meter());
    fields.put("reason", gap.reason());
    fields.put("events", gap.events());
    return fields;
  }
}
