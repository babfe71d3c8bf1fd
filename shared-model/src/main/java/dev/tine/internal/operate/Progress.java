package dev.tine.internal.operate;

import dev.tine.internal.catalog.Operation;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * How far a close, a rebuild or an erase has got.
 *
 * @param operation as it is stored; empty while another has yet to end
 * @param differences the keys that this call of a dry run has found to differ
 * @param stopped why this call has ended in the middle of a step, which the next call takes up
 */
public record Progress(
    Optional<Operation> operation, List<Difference> differences, Optional<String> stopped) {
  /**
   * A key whose value a rebuild would change, or for which a close would issue an entry. All three
   * are JSON.
   *
   * @param key as replies spell it
   * @param before its value in use, or the total that has been issued
   */
  public record Difference(String key, String before, String after) {}

  /** What the next call must name. */
  public OptionalLong id() {
    return operation.stream().mapToLong(Operation::id).findAny();
  }

  public boolean isDone() {
    return operation.filter(Operation::isDone).isPresent();
  }
}
