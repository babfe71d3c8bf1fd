package dev.tine.internal.layout;

import dev.tine.internal.TineException;
import dev.tine.internal.TineException.Kind;
import dev.tine.internal.keys.Cursor;
import dev.tine.internal.keys.KeySpan;
import dev.tine.internal.state.StateSpec;
import dev.tine.internal.store.Cell;
import dev.tine.internal.store.ItemKey;
import dev.tine.internal.store.OrderedStore;
import dev.tine.internal.store.Value;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * A state as a reader sees it who is held to one subject. A request for another subject's keys is
 * refused, because an empty answer would look like a total of nothing. A list that has the keys of
 * many subjects shows only the reader's own.
 */
public record HeldToSubject(StateLayout layout, StateSpec<?, ?, ?> state, String subject)
    implements StateLayout {
  public HeldToSubject {
    if (!state.rules().hasSubject()) {
      throw new TineException(
          Kind.FORBIDDEN,
          "State '%s' has no subject in its keys, so a reader who is held to one cannot read it."
              .formatted(state.name()));
    }
  }

  @Override
  public void lookUp(
      CommittedCells cells, Collection<String> keys, BiConsumer<String, Value> shares) {
    keys.forEach(key -> require(isOwn(key)));
    layout.lookUp(cells, keys, shares);
  }

  @Override
  public boolean range(Listing listing, KeySpan span, KeyVisitor visitor) {
    require(
        !state.rules().startsWithSubject()
            || state.rules().firstPartOf(subject).equals(Optional.of(span.first())));
    return layout.range(listing, span, (key, shares) -> !isOwn(key) || visitor.visit(key, shares));
  }

  /** The cursor of an export would show the keys of other subjects. */
  @Override
  public @Nullable Cursor export(Listing listing, @Nullable Cursor cursor, KeyVisitor visitor) {
    throw forbidden();
  }

  @Override
  public List<StoredShare> inspect(Listing listing, String key) {
    throw forbidden();
  }

  @Override
  public Slots open(OwnCells cells) {
    throw forbidden();
  }

  @Override
  public OrderedStore.Page traces(OrderedStore store, Doomed doomed, @Nullable ItemKey after) {
    throw forbidden();
  }

  @Override
  public void erase(OwnCells own, List<Cell> cells, Doomed doomed) {
    throw forbidden();
  }

  private boolean isOwn(String key) {
    return state.rules().belongsTo(key, subject);
  }

  private void require(boolean allowed) {
    if (!allowed) {
      throw forbidden();
    }
  }

  private TineException forbidden() {
    return new TineException(
        Kind.FORBIDDEN,
        "This route reads only its own subject's keys of state '%s'.".formatted(state.name()));
  }
}
