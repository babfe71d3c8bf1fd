package dev.tine.internal.http;

import dev.tine.internal.TineException;
import dev.tine.internal.TineException.Kind;
import dev.tine.internal.catalog.Operation;
import dev.tine.internal.json.Json;
import dev.tine.internal.operate.Cancelled;
import dev.tine.internal.operate.Operations;
import dev.tine.internal.operate.Progress;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * The replies of the routes that correct and seal numbers, as JSON text. Arguments are as a caller
 * spells them. An operation is named by the id that the reply before gave, or by null at first.
 */
public record OperationReplies(Operations operations) {
  public String close(
      String before, Operation.Options options, @Nullable String operation, long deadline) {
    return reply(
        operations.close(Moments.parse("before", before), options, id(operation), deadline));
  }

  public String rebuild(
      String state, Operation.Options options, @Nullable String operation, long deadline) {
    return reply(operations.rebuild(state, options, id(operation), deadline));
  }

  public String abandon(String state, @Nullable String operation, long deadline) {
    return reply(operations.abandon(state, id(operation), deadline));
  }

  public String erase(String subject, @Nullable String operation, long deadline) {
    return reply(operations.erase(subject, id(operation), deadline));
  }

  public String cancel(String ref, boolean force, long deadline) {
    Cancelled cancelled = operations.cancel(ref, force, deadline);
    return ReplyText.object(
        "ref", ref, "repeated", cancelled.repeated(), "uncorrected", cancelled.uncorrected());
  }

  private static String reply(Progress progress) {
    Optional<Operation> operation = progress.operation();
    Optional<Operation> comparing = operation.filter(one -> one.kind() != Operation.Kind.ERASE);
    return ReplyText.object(
        "operation",
        operation.map(Operation::id).orElse(null),
        "done",
        progress.isDone(),
        "phase",
        operation.map(one -> ReplyText.word(one.phase())).orElse("waiting"),
        "handled",
        operation.map(one -> one.counts().handled()).orElse(0L),
        "changed",
        comparing.map(one -> one.counts().changed()).orElse(0L),
        "earlier",
        operation.map(one -> one.counts().earlier()).orElse(0L),
        "changes",
        progress.differences().stream()
            .map(
                one ->
                    ReplyText.fields(
                        "key",
                        new Json.Text(one.key()),
                        "before",
                        new Json.Text(one.before()),
                        "after",
                        new Json.Text(one.after())))
            .toList(),
        "notes",
        operation.map(Operation::notes).orElse(List.of()),
        "stopped",
        progress.stopped().orElse(null));
  }

  private static OptionalLong id(@Nullable String operation) {
    if (operation == null || operation.isEmpty()) {
      return OptionalLong.empty();
    }
    if (!operation.matches("[0-9]{1,18}")) {
      throw new TineException(
          Kind.BAD_REQUEST, "An operation is the number that the reply before gave.");
    }
    return OptionalLong.of(Long.parseLong(operation));
  }
}
