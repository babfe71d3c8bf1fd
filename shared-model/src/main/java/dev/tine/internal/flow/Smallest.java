package dev.tine.internal.flow;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** Keeps the n smallest of what it is given; of equals, the earlier. */
final class Smallest<T> {
  private final int n;
  private final Comparator<? super T> order;
  private final List<T> kept = new ArrayList<>();

  Smallest(int n, Comparator<? super T> order) {
    this.n = n;
    this.order = order;
  }

  void add(T element) {
    kept.add(element);
    if (kept.size() / 2 > n) {
      inOrder();
    }
  }

  List<T> inOrder() {
    kept.sort(order);
    kept.subList(Math.min(n, kept.size()), kept.size()).clear();
    return kept;
  }
}
