package dev.tine.internal.operate;

import dev.tine.RetryableException;
import dev.tine.internal.TineException;
import dev.tine.internal.TineException.Kind;
import dev.tine.internal.desk.Desk;
import dev.tine.internal.desk.Paused;
import dev.tine.internal.history.ChunkId;
import dev.tine.internal.ingest.Ingestor;
import dev.tine.internal.outbox.Outbox;
import java.time.Instant;
import java.util.OptionalLong;
import java.util.function.BiFunction;
import java.util.function.Supplier;

/**
 * What an operator can do to a topology's numbers. A close, a rebuild or an erase may take several
 * calls: repeat the call, with the {@link Progress#id} of the last reply, until that is done.
 * Without an id, a call goes on with the same operation if that is running, and otherwise begins
 * it.
 */
public final class Operations {
  private final Ingestor ingestor;

  /**
   * How to rebuild.
   *
   * @param dryRun only tell which keys would change
   * @param reopen let closed windows change
   */
  public record Options(boolean dryRun, boolean reopen) {}

  public Operations(Ingestor ingestor) {
    this.ingestor = ingestor;
  }

  /** Closes every window that ends by a time. */
  public Progress close(Instant before, OptionalLong id, long deadline) {
    return run(deadline, id, (desk, outbox) -> new Close(desk, outbox, before));
  }

  /** Computes a state anew from the history. */
  public Progress rebuild(String state, Options options, OptionalLong id, long deadline) {
    return run(deadline, id, (desk, outbox) -> new Rebuild(desk, outbox, state, options));
  }

  /** Gives up a rebuild that has not yet put its values in use. */
  public Progress abandon(String state, OptionalLong id, long deadline) {
    return ingestor.operate(
        deadline,
        (desk, outbox) ->
            new Runner(desk, new Rebuild(desk, outbox, state, new Options(false, false)))
                .abandon(id));
  }

  /** Removes what is stored about a subject. */
  public Progress erase(String subject, OptionalLong id, long deadline) {
    return run(deadline, id, (desk, outbox) -> new Erase(desk, subject));
  }

  /** Takes one record out of the states that can subtract. */
  public Cancelled cancel(String ref, long deadline) {
    ChunkId.Ref parsed = ChunkId.Ref.parse(ref);
    return ingestor.operate(
        deadline, (desk, outbox) -> inTime(new Cancel(desk, outbox, parsed)::run));
  }

  /** Makes and delivers the entries of the outbox that batches have left undone. */
  public void sweep(long deadline) {
    ingestor.operate(
        deadline,
        (desk, outbox) ->
            inTime(
                () -> {
                  outbox.sweep();
                  return outbox;
                }));
  }

  private Progress run(
      long deadline, OptionalLong id, BiFunction<Desk, Outbox, Procedure> procedure) {
    return ingestor.operate(
        deadline, (desk, outbox) -> new Runner(desk, procedure.apply(desk, outbox)).run(id));
  }

  private static <T> T inTime(Supplier<T> work) {
    try {
      return work.get();
    } catch (Paused | RetryableException e) {
      throw new TineException(Kind.UNAVAILABLE, e.getMessage() + " Try again.", e);
    }
  }
}
