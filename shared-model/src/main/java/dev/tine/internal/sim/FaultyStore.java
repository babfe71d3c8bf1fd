package dev.tine.internal.sim;

import static java.util.Objects.requireNonNull;

import dev.tine.internal.store.Item;
import dev.tine.internal.store.ItemKey;
import dev.tine.internal.store.MemoryStore;
import dev.tine.internal.store.OrderedStore;
import dev.tine.internal.store.Table;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** A store as one process sees it: each item is a request of its own, which may go wrong. */
final class FaultyStore implements OrderedStore {

  private final Instance instance;
  private final Schedule schedule;
  private final Network network;
  private final Trace trace;
  private final Requests requests;
  private final MemoryStore target;

  FaultyStore(Instance instance, Schedule schedule, MemoryStore target) {
    this.requests = new Requests(instance, schedule);
    this.target = target;
    this.instance = instance;
    this.schedule = schedule;
    this.network = schedule.network;
    this.trace = schedule.trace;
  }

  @Override
  public Sizes sizes() {
    return target.sizes();
  }

  @Override
  public Map<ItemKey, Item> get(Collection<ItemKey> keys) {
    List<ItemKey> asked = List.copyOf(keys);
    Call done =
        requests.exchange(
            asked,
            call -> {
              asked.forEach(key -> call.requests.add(() -> read(call, key)));
              requests.throttle(call);
            });
    return new LinkedHashMap<>(done.found);
  }

  @Override
  public List<Put> put(List<Put> puts) {
    List<Put> asked = List.copyOf(puts);
    Call done =
        requests.exchange(
            asked,
            call -> {
              Network.Sender sender = instance.sender();
              for (Put put : asked) {
                Network.Kind kind = Network.Kind.of(put.item().key());
                call.contested = kind == Network.Kind.ENTRY || kind == Network.Kind.POST;
                requests.send(
                    call,
                    answered -> {
                      if (!network.write(target, put, sender) && answered) {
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
    requests.exchange(
        List.of("delete", asked),
        call -> asked.forEach(key -> requests.send(call, answered -> remove(key))));
  }

  @Override
  public Page query(
      Table table, String partition, String from, String to, @Nullable ItemKey after, int limit) {
    return page(
        Arrays.asList(table, partition, from, to, after),
        limit,
        most -> target.query(table, partition, from, to, after, most));
  }

  @Override
  public Page scan(Table table, String partitionPrefix, @Nullable ItemKey after, int limit) {
    return page(
        Arrays.asList(table, partitionPrefix, after),
        limit,
        most -> target.scan(table, partitionPrefix, after, most));
  }

  private void read(Call call, ItemKey key) {
    Item item = target.get(List.of(key)).get(key);
    trace.say(
        () -> instance + " reads " + (item == null ? "nothing at " + key : Network.describe(item)));
    if (item != null) {
      call.found.put(key, item);
    }
  }

  private void remove(ItemKey key) {
    trace.say(() -> instance + " deletes " + key);
    network.delete(target, key);
  }

  /** A real page is not read at one instant. Short ones let writes come between its items. */
  private Page page(Object question, int limit, IntFunction<Page> read) {
    Call done =
        requests.exchange(
            question,
            call -> {
              boolean cut = schedule.cutsPage();
              if (cut) {
                trace.note(Event.SHORT_PAGE);
              }
              int most = cut ? Math.min(limit, schedule.dice.oneOf(1, 1, 2, 50)) : limit;
              call.requests.add(
                  () -> {
                    Page page = read.apply(most);
                    trace.say(
                        () ->
                            instance
                                + " lists "
                                + page.items().stream().map(Network::describe).toList());
                    call.page = page;
                  });
              requests.throttle(call);
            });
    return requireNonNull(done.page);
  }
}
