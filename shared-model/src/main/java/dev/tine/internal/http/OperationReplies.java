package dev.tine.internal.http;

import dev.tine.internal.TineException;
import dev.tine.internal.TineException.Kind;
import dev.tine.internal.operate.Cancelled;
import dev.tine.internal.operate.Operations;
import dev.tine.internal.operate.Progress;
import dev.tine.internal.store.Operation;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * The replies of the routes that correct and seal numbers, as JSON text. Arguments are as a caller
 * spells them. An operation is named by the id that the reply before gave, or by null at first.
 */
public record OperationReplies(Operations operations) {
  public String close(String before, @Nullable String operation, long deadline) {
    return reply(operations.close(Moments.parse("before", before), id(operation), deadline));
  }

  public String rebuild(
      String state, boolean dryRun, boolean reopen, @Nullable String operation, long deadline) {
    return reply(
        operations.rebuild(state, new Operations.Options(dryRun, reopen), id(operation), deadline));
  }

  public String abandon(String state, @Nullable String operation, long deadline) {
    return reply(operations.abandon(state, id(operation), deadline));
  }

  public String erase(String subject, @Nullable String operation, long deadline) {
    return reply(operations.erase(subject, id(operation), deadline));
  }

  public String cancel(String ref, long deadline) {
    Cancelled cancelled = operations.cancel(ref, deadline);
    return ReplyText.object(
        "ref", ref, "repeated", cancelled.repeated(), "uncorrected", cancelled.uncorrected());
  }

  private static String reply(Progress progress) {
    Optional<Operation> operation = progress.operation();
    boolean rebuild = operation.filter(one -> one.kind() == Operation.Kind.REBUILD).isPresent();
    return ReplyText.object(
        "operation", operation.map(Operation::id).orElse(null),
        "done", progress.isDone(),
        "phase", operation.map(one -> ReplyText.word(one.phase())).orElse("waiting"),
        "handled", operation.map(one -> one.counts().handled()).orElse(0L),
        "changed", rebuild ? operation.orElseThrow().counts().changed() : 0L,
        "changes",
            progress.differences().stream()
                .map(
                    one ->
                        ReplyText.fields(
                            "key", one.key(), "before", one.before(), "after", one.after()))
                .toList(),
        "notes", operation.map(Operation::notes).orElse(List.of()),
        "stopped", progress.stopped().orElse(null));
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
