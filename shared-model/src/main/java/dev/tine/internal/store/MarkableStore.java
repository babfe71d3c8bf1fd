package dev.tine.internal.store;

/**
 * A store that can tell when it has lost a state's items. A lost item looks like one that was never
 * written, so without this a flushed Memcached, a truncated table or a URL that names the wrong
 * server would read as zero. A state in such a store must be used through {@link #guarded} alone.
 *
 * <p>The engine makes up a token, calls {@link #mark}, and only then stores the token in the
 * manifest. Whatever loses the state's items loses the mark too, and nothing puts it back. While
 * the manifest has no token, the state has no items.
 */
public interface MarkableStore extends Store {
  /**
   * Leaves a mark on every server. The token must be random and new for each call, even after a
   * call that failed, because a late request of that call could put back a mark that was lost.
   * Marks with different tokens do not disturb each other, so rivals may each leave one before the
   * manifest decides between them.
   *
   * @param state the topology's and the state's name, as messages should show them
   */
  void mark(String state, String token);

  /**
   * Returns a view of the items that belong to one mark. Each mark has items of its own, so a new
   * token starts with none. The view is an {@link OrderedStore} if this store is. Making it sends
   * no request.
   *
   * <p>Each read or put of the view ends by reading the mark on each server that it used. If the
   * mark is gone, or the list of servers is not the one that was marked, the call throws a {@code
   * TineException} of the kind {@code CONFLICT} that names the cause.
   */
  Store guarded(String state, String token);
}
