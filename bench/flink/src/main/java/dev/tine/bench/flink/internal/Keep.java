package dev.tine.bench.flink.internal;

import static java.util.Objects.requireNonNull;

import java.io.Serializable;
import java.util.function.BiConsumer;
import org.apache.flink.api.common.functions.AggregateFunction;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.runtime.state.VoidNamespace;
import org.apache.flink.runtime.state.VoidNamespaceSerializer;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.BoundedOneInput;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.jspecify.annotations.Nullable;

/**
 * Folds its input into keyed state, and emits nothing, as a persistent aggregate does. When the
 * input ends, it shows what the state holds.
 */
final class Keep<T, K, A> extends AbstractStreamOperator<Void>
    implements OneInputStreamOperator<T, Void>, BoundedOneInput {
  private static final long serialVersionUID = 1;

  private final AggregateFunction<?, A, ?> function;
  private final Step<T, A> step;
  private final ValueStateDescriptor<A> descriptor;
  private final Reader<K, A> reader;
  private transient @Nullable ValueState<A> state;

  /** Adds an element to an accumulator, in place. */
  interface Step<T, A> extends BiConsumer<T, A>, Serializable {}

  /** Takes each key of the final state, on any thread. */
  interface Reader<K, A> extends BiConsumer<K, A>, Serializable {
    /** Is told when a subtask is ready for input. */
    default void opened() {}

    /** Is told when a checkpoint is complete. */
    default void checkpointed() {}

    /** Is told when a subtask has all its input in its state. */
    default void ended() {}
  }

  Keep(
      AggregateFunction<?, A, ?> function,
      Step<T, A> step,
      TypeInformation<A> type,
      Reader<K, A> reader) {
    this.function = function;
    this.step = step;
    this.descriptor = new ValueStateDescriptor<>("state", type);
    this.reader = reader;
  }

  @Override
  public void open() throws Exception {
    state = getPartitionedState(descriptor);
    reader.opened();
  }

  @Override
  public void processElement(StreamRecord<T> element) throws Exception {
    ValueState<A> value = requireNonNull(state);
    A accumulator = value.value();
    if (accumulator == null) {
      accumulator = function.createAccumulator();
      value.update(accumulator);
    }
    // Heap state hands out its own object, having copied it if a checkpoint still needs it.
    step.accept(element.getValue(), accumulator);
  }

  @Override
  public void notifyCheckpointComplete(long checkpoint) throws Exception {
    super.notifyCheckpointComplete(checkpoint);
    reader.checkpointed();
  }

  @Override
  public void endInput() throws Exception {
    reader.ended();
    this.<K>getKeyedStateBackend()
        .applyToAllKeys(
            VoidNamespace.INSTANCE,
            VoidNamespaceSerializer.INSTANCE,
            descriptor,
            (key, value) -> reader.accept(key, value.value()));
  }
}
