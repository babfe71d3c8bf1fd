package dev.tine.internal.state;

import static java.util.Objects.requireNonNull;

import dev.tine.Codec;
import dev.tine.internal.Limits;
import dev.tine.internal.Refusal;
import dev.tine.internal.TineException;
import dev.tine.internal.TineException.Kind;
import dev.tine.internal.keys.KeyShape;
import dev.tine.internal.keys.WindowScheme;
import dev.tine.internal.store.Bytes;
import dev.tine.internal.store.Item;
import dev.tine.internal.store.Value;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A declared state, which turns its aggregates into stored values and back.
 *
 * @param <K> its key
 * @param <A> its stored aggregate
 * @param <R> the result that a query sees
 */
public final class StateSpec<K, A, R> {
  /** A value stays this much longer than its window, for clocks that disagree on when that ends. */
  private static final long EXPIRY_GRACE_SECONDS = Duration.ofDays(1).toSeconds();

  private final String name;
  private final KeyShape<K> keys;
  private final ValueShape<A, R> values;
  private final Placement placement;
  private final List<Codec<A>> versions = new ArrayList<>();

  private final StateRules rules;
  private final Optional<Generation> generation;

  /** Whether a generation lies in the home store, whatever the deploy binds its state to. */
  private record Generation(boolean atHome) {}

  public StateSpec(String name, KeyShape<K> keys, ValueShape<A, R> values, Placement placement) {
    this(name, keys, values, placement, new StateRules(name, keys), Optional.empty());
  }

  private StateSpec(
      String name,
      KeyShape<K> keys,
      ValueShape<A, R> values,
      Placement placement,
      StateRules rules,
      Optional<Generation> generation) {
    this.rules = rules;
    this.generation = generation;
    this.name = name;
    this.keys = keys;
    this.values = values;
    this.placement = placement;
    versions.addAll(values.codec().earlierVersions());
    versions.add(values.codec());
    WindowScheme windows = keys.windows();
    if (placement.buckets() > 0 && windows != null && windows.retention() != null) {
      throw new IllegalArgumentException(
          "State '%s' cannot be packed and have a retention: many windows would share an item."
              .formatted(name));
    }
  }

  /** One generation of this state, as it is stored. */
  public StateSpec<K, A, R> storedAs(String storedName, Placement stored, boolean atHome) {
    return new StateSpec<>(
        storedName, keys, values, stored, rules, Optional.of(new Generation(atHome)));
  }

  /** Whether this is one generation, where a declared state stands for whichever is live. */
  public boolean isGeneration() {
    return generation.isPresent();
  }

  public boolean isAtHome() {
    return generation.isPresent() && generation.get().atHome();
  }

  public StateRules rules() {
    return rules;
  }

  /** Whether its values depend on the order of its records. */
  public boolean isInOrder() {
    return values.inOrder();
  }

  public boolean canSubtract() {
    return values.negate().isPresent();
  }

  /** The aggregate that undoes another. The state must be able to subtract. */
  public A negate(A aggregate) {
    return values.negate().orElseThrow().apply(aggregate);
  }

  /** An aggregate's bytes, with no check that they can be stored. */
  public byte[] bytesOf(A aggregate) {
    return values.codec().encode(aggregate);
  }

  /** The name that the topology gives the state. */
  public String declaredName() {
    return Addresses.stateOf(name);
  }

  /** The name under which its cells are stored. */
  public String name() {
    return name;
  }

  public KeyShape<K> keys() {
    return keys;
  }

  public Placement placement() {
    return placement;
  }

  public String aggregator() {
    return values.aggregator();
  }

  /** The name of each version of the codec that can be read, from version 1 to the one written. */
  public List<String> codecNames() {
    return versions.stream().map(Codec::name).toList();
  }

  /** Whether every value is a number, and so a few bytes long. */
  public boolean hasSmallValues() {
    return versions.stream().allMatch(Codec::isNumber);
  }

  /** The epoch second from which a key's stored value may be deleted, or {@link Item#NEVER}. */
  public long deletableAt(String key) {
    long millis = keys.expires(key);
    return millis == WindowScheme.NEVER ? Item.NEVER : millis / 1000 + EXPIRY_GRACE_SECONDS;
  }

  /** Encodes an aggregate, and throws if the store would reject the result. */
  public Value encode(A aggregate) {
    Codec<A> codec = values.codec();
    Bytes bytes = new Bytes(codec.encode(requireNonNull(aggregate, "A state's value is null.")));
    if (bytes.size() > Limits.VALUE_BYTES) {
      throw new Refusal(
          "A value of state '%s' would take %s bytes, and the limit is %s."
              .formatted(name, bytes.size(), Limits.VALUE_BYTES));
    }
    if (codec.isNumber()) {
      StorableNumbers.require(bytes);
    } else {
      requireReadable(codec, bytes);
    }
    return new Value(bytes, versions.size(), codec.isNumber());
  }

  /** Once stored, a value that cannot be read would stop every batch and query that has its key. */
  private void requireReadable(Codec<A> codec, Bytes bytes) {
    try {
      codec.decode(bytes.array());
    } catch (RuntimeException e) {
      throw new IllegalArgumentException(
          "The codec of state '%s' cannot read back a value that it wrote: %s".formatted(name, e),
          e);
    }
  }

  /** Decodes a stored key. Failing to is the deploy's fault, and never a caller's or a record's. */
  public K storedKey(String encoded) {
    try {
      return keys.decode(encoded);
    } catch (IllegalArgumentException e) {
      throw new TineException(
          Kind.CONFLICT,
          "State '%s' has a key that this deploy's key type refuses. Deploy one that takes it. %s"
              .formatted(name, e.getMessage()),
          e);
    }
  }

  /** Decodes a stored value. Failing to is the deploy's fault, and never a record's. */
  public A decode(Value value) {
    try {
      if (value.codecVersion() > versions.size()) {
        throw new IllegalStateException("this deploy has no such version");
      }
      return versions.get(value.codecVersion() - 1).decode(value.bytes().array());
    } catch (RuntimeException e) {
      throw new TineException(
          Kind.CONFLICT,
          "A value of state '%s', stored by version %s of its codec, cannot be read: %s. Deploy a codec that reads it."
              .formatted(name, value.codecVersion(), e.getMessage()),
          e);
    }
  }

  /** The result of the shares that lanes hold of one key, or null if they hold none. */
  public @Nullable R result(Collection<Value> shares) {
    A total = null;
    try {
      for (Value share : shares) {
        total = total == null ? decode(share) : values.merge().apply(total, decode(share));
      }
      return total == null ? null : values.finish().apply(total);
    } catch (TineException e) {
      throw e;
    } catch (RuntimeException e) {
      throw new TineException(
          Kind.FAILED, "A value of state '%s' cannot be totalled: %s".formatted(name, e), e);
    }
  }
}
