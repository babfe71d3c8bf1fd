package dev.tine.internal.sim;

import static java.util.Objects.requireNonNull;

import dev.tine.internal.store.Item;
import dev.tine.internal.store.ItemKey;
import dev.tine.internal.store.OrderedStore;
import dev.tine.internal.store.StoreException;
import dev.tine.internal.store.Table;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** The store as one process sees it: each item is a request of its own, which may go wrong. */
final class FaultyStore implements OrderedStore {
  @SuppressWarnings("StaticAssignmentOfThrowable") // Nobody reads its trace, and one costs time.
  private static final StoreException FAILURE = new StoreException("Simulated failure.", null);

  private final Instance instance;
  private final Schedule schedule;
  private final Network network;
  private final Trace trace;

  FaultyStore(Instance instance, Schedule schedule) {
    this.instance = instance;
    this.schedule = schedule;
    this.network = schedule.network;
    this.trace = schedule.trace;
  }

  @Override
  public Sizes sizes() {
    return network.store.sizes();
  }

  @Override
  public Map<ItemKey, Item> get(Collection<ItemKey> keys) {
    List<ItemKey> asked = List.copyOf(keys);
    Call done =
        exchange(
            asked,
            call -> {
              asked.forEach(key -> call.requests.add(() -> read(call, key)));
              throttle(call);
            });
    return new LinkedHashMap<>(done.found);
  }

  @Override
  public List<Put> put(List<Put> puts) {
    List<Put> asked = List.copyOf(puts);
    Call done =
        exchange(
            asked,
            call -> {
              Network.Sender sender = instance.sender();
              for (Put put : asked) {
                send(
                    call,
                    answered -> {
                      if (!network.write(put, sender) && answered) {
                        call.refused.add(put);
                      }
                    });
              }
            });
    return List.copyOf(done.refused);
  }

  @Override
  public void delete(Collection<ItemKey> keys) {
    List<ItemKey> asked = List.copyOf(keys);
    exchange(
        List.of("delete", asked),
        call -> asked.forEach(key -> send(call, answered -> remove(key))));
  }

  @Override
  public Page query(
      Table table, String partition, String from, String to, @Nullable ItemKey after, int limit) {
    return page(
        Arrays.asList(table, partition, from, to, after),
        limit,
        most -> network.store.query(table, partition, from, to, after, most));
  }

  @Override
  public Page scan(Table table, String partitionPrefix, @Nullable ItemKey after, int limit) {
    return page(
        Arrays.asList(table, partitionPrefix, after),
        limit,
        most -> network.store.scan(table, partitionPrefix, after, most));
  }

  private Call exchange(Object question, Consumer<Call> prepare) {
    Call call = instance.call(question, prepare);
    if (call.failed) {
      throw FAILURE;
    }
    return call;
  }

  private void read(Call call, ItemKey key) {
    Item item = network.read(key);
    trace.say(() -> instance + " reads " + (item == null ? "nothing at " + key : item));
    if (item != null) {
      call.found.put(key, item);
    }
  }

  private void remove(ItemKey key) {
    trace.say(() -> instance + " deletes " + key);
    network.store.delete(List.of(key));
  }

  /** A real page is not read at one instant. Short ones let writes come between its items. */
  private Page page(Object question, int limit, IntFunction<Page> read) {
    Call done =
        exchange(
            question,
            call -> {
              boolean cut = schedule.isStormy() && schedule.dice.percent(50);
              if (cut) {
                trace.note(Event.SHORT_PAGE);
              }
              int most = cut ? Math.min(limit, schedule.dice.oneOf(1, 1, 2, 50)) : limit;
              call.requests.add(() -> call.page = read.apply(most));
              throttle(call);
            });
    return requireNonNull(done.page);
  }

  private void throttle(Call call) {
    if (schedule.requestFails() && schedule.dice.percent(30)) {
      trace.note(Event.THROTTLE);
      call.failed = true;
    }
  }

  /** One copy of a write arriving at the store. */
  private interface Write {
    void arrive(boolean answered);
  }

  private void send(Call call, Write write) {
    call.writes = true;
    call.requests.add(
        () -> {
          if (schedule.requestFails()) {
            goWrong(call, write);
          } else {
            write.arrive(true);
          }
        });
  }

  /** The client then either sends the request again, as the SDK does, or gives up. */
  private void goWrong(Call call, Write write) {
    switch (schedule.dice.between(0, 4)) {
      case 0 -> trace.note(Event.THROTTLE);
      case 1, 2 -> network.delay(() -> write.arrive(false));
      default -> {
        write.arrive(false);
        trace.note(Event.LOST_REPLY);
      }
    }
    if (schedule.dice.percent(50)) {
      trace.note(Event.RESENT_REQUEST);
      send(call, write);
    } else {
      call.failed = true;
    }
  }
}
