package dev.tine.testing;

import static java.util.Objects.requireNonNull;

import dev.tine.CombinerAggregator;
import java.util.List;
import java.util.function.BiPredicate;

/** The laws of a combiner, on three batches. Each use folds them afresh, as combine may mutate. */
final class CombinerLaws<T, A, R> {
  private final CombinerAggregator<T, A, R> combiner;
  private final BiPredicate<? super R, ? super R> same;

  CombinerLaws(CombinerAggregator<T, A, R> combiner, BiPredicate<? super R, ? super R> same) {
    this.combiner = combiner;
    this.same = same;
  }

  void check(List<T> a, List<T> b, List<T> c) {
    Laws.Verdict<R> verdict = new Laws.Verdict<>(combiner.name(), List.of(a, b, c), same);
    checkSharing(verdict, a, b, c);

    R whole = finish(join(join(fold(a), fold(b)), fold(c)));
    verdict.require(
        "must lose nothing when stored",
        whole,
        finish(stored(join(stored(join(stored(fold(a)), stored(fold(b)))), fold(c)))));
    verdict.require("must be commutative", whole, finish(join(join(fold(b), fold(a)), fold(c))));
    verdict.require("must be associative", whole, finish(join(fold(a), join(fold(b), fold(c)))));
    verdict.require("must be commutative", whole, finish(join(fold(c), join(fold(a), fold(b)))));

    verdict.require(
        "must give from addTuple what init and combine give",
        whole,
        finish(added(stored(added(fold(a), b)), c)));
    A queried = join(fold(a), fold(b));
    finish(queried);
    verdict.require("must not change in finish", whole, finish(join(queried, fold(c))));

    if (combiner.zero() != null) {
      R alone = finish(fold(a));
      String law = "must have a zero that adds nothing";
      verdict.require(law, alone, finish(join(zero(), fold(a))));
      verdict.require(law, alone, finish(join(fold(a), stored(zero()))));
    }
  }

  /** These come first: a shared object would break the other laws with a misleading message. */
  private void checkSharing(Laws.Verdict<R> verdict, List<T> a, List<T> b, List<T> c) {
    R single = snapshot(combiner.init(a.get(0)));
    join(combiner.init(a.get(0)), fold(b));
    verdict.require(
        "must give a new, equal value from each init", single, snapshot(combiner.init(a.get(0))));

    added(combiner.init(a.get(0)), b);
    verdict.require(
        "must give a new, equal value from each init", single, snapshot(combiner.init(a.get(0))));

    String untouched = "must leave the right side of combine as it is";
    A right = fold(b);
    R before = snapshot(right);
    join(join(fold(a), right), fold(c));
    verdict.require(untouched, before, snapshot(right));

    if (combiner.zero() != null) {
      R nothing = snapshot(zero());
      join(join(zero(), right), fold(c));
      added(zero(), c);
      verdict.require("must give a new, equal value from each zero", nothing, snapshot(zero()));
      verdict.require(untouched, before, snapshot(right));
    }
  }

  private A fold(List<T> tuples) {
    return tuples.stream().map(combiner::init).reduce(combiner::combine).orElseThrow();
  }

  private A added(A start, List<T> tuples) {
    A sofar = start;
    for (T tuple : tuples) {
      sofar = combiner.addTuple(sofar, tuple);
    }
    return sofar;
  }

  private A zero() {
    return requireNonNull(combiner.zero());
  }

  private A join(A left, A right) {
    return combiner.combine(left, right);
  }

  private R finish(A aggregate) {
    return combiner.finish(aggregate);
  }

  private A stored(A aggregate) {
    return Laws.stored(combiner.codec(), aggregate);
  }

  /** A result that later changes to the aggregate cannot reach. */
  private R snapshot(A aggregate) {
    return finish(stored(aggregate));
  }
}
