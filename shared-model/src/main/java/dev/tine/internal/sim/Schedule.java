package dev.tine.internal.sim;

import dev.tine.internal.Host;
import dev.tine.internal.operate.Operations;
import dev.tine.internal.plan.Plan;
import dev.tine.internal.read.Queries;
import dev.tine.internal.store.Backing;
import dev.tine.internal.store.FileStore;
import dev.tine.internal.store.OrderedStore;
import dev.tine.internal.store.Store;
import dev.tine.internal.store.Stores;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;

/**
 * One run of a job, all of which follows from its dice: a storm of faults, then a calm in which
 * every record must go through, then whatever the stragglers still do, then the verdict.
 */
final class Schedule {
  /** What becomes of a process between two of its requests. */
  enum Fate {
    GO_ON,
    STALL,
    DIE
  }

  private static final int MOST_NESTED = 3;

  /**
   * The most invocations that one process serves. Waking a stalled process runs all of them again,
   * so more would be slow.
   */
  private static final int OLDEST = 4;

  /** Without faults each call ends an operation, and stragglers begin only a few more. */
  private static final int MOST_UNFINISHED = 20;

  /** Far more than any schedule needs. It turns a loop without end into a failure. */
  private static final long MOST_REQUESTS = 20_000_000;

  final Dice dice;
  final Trace trace;
  final Network network;

  private final Job job;
  private final Plan plan;
  private final Clients clients;
  private final List<Instance> writers = new ArrayList<>();
  private final List<Instance> readers = new ArrayList<>();
  private final List<Instance> operators = new ArrayList<>();
  private final List<Instance> stalled = new ArrayList<>();

  // Chances in a hundred. Each schedule has its own, as some bugs hide behind other faults.
  private final int failures;
  private final int deaths;
  private final int skews;
  private final int wakings;
  private final int arrivals;
  private final int queries;

  private final FileRules fileRules;

  private long now;
  private int turnsLeft;
  private boolean stormy = true;
  private int nested;
  private int processes;
  private long requests;

  Schedule(Job job, Dice dice, Trace trace, long start) {
    this.job = job;
    this.dice = dice;
    this.trace = trace;
    this.now = start;
    this.plan = job.plan();
    this.network = new Network(plan, dice, trace);
    this.clients = new Clients(this, job);
    this.failures = dice.oneOf(0, 3, 10, 25);
    this.deaths = dice.oneOf(0, 10, 30, 50);
    this.skews = dice.oneOf(0, 20, 60);
    this.wakings = dice.oneOf(10, 30, 60);
    this.arrivals = dice.oneOf(1, 4, 15);
    this.queries = dice.oneOf(0, 20, 45);
    this.turnsLeft = job.hasOperator() ? dice.between(10, 40) : dice.between(6, 24);
    // A schedule has too few txids for the rules that ship to merge or delete a file.
    FileRules shipped = FileRules.forHeap(512 << 20);
    this.fileRules =
        plan.testedInFiles().isEmpty() || dice.percent(15)
            ? shipped
            : new FileRules(
                2,
                1,
                dice.oneOf(0, 1 << 20),
                dice.oneOf(20, 1 << 20),
                shipped.laneBytes(),
                dice.oneOf(0, 1 << 20));
  }

  /** Throws a {@link Violation} as soon as a promise is broken. */
  void run() {
    try {
      storm();
      calm();
      clients.requireAllCommitted();
      job.verify(directQueries(), network.history, now);
    } catch (RuntimeException e) {
      throw new Violation("Reading the result failed: " + e.getMessage(), e);
    }
  }

  private void storm() {
    while (turnsLeft > 0) {
      turn();
      if (clients.areDone()) {
        turnsLeft = job.hasOperator() ? turnsLeft - 2 : turnsLeft / 2;
      }
    }
  }

  private void calm() {
    stormy = false;
    trace.say(() -> "The faults stop.");
    Plan last = job.lastDeploy();
    if (last != null) {
      calmWithOperator(() -> last);
      return;
    }
    clients.lastDeliveries().forEach(task -> startCalmly(writers, job.anyDeploy(dice), task));
    Plan repaired = job.repaired();
    if (repaired != null) {
      clients.lastReplays().forEach(task -> startCalmly(operators, () -> repaired, task));
    }
    while (straggle()) {
      // They must do no harm, however late they come.
    }
  }

  /** A straggler may begin an operation, and so hold up a delivery that must then come again. */
  private void calmWithOperator(Supplier<Plan> last) {
    List<Instance> pool = new ArrayList<>();
    for (int round = 0; round < 2; round++) {
      finishOperations(pool, last);
      clients.lastDeliveries().forEach(task -> startCalmly(pool, last, task));
      while (straggle()) {
        // They must do no harm, however late they come.
      }
    }
    start(
        pool,
        last,
        new Task(
            "sweep",
            List.of(),
            (engine, time) -> {
              new Operations(engine.ingestor()).sweep(time + Clients.LONGEST_TIMEOUT_MILLIS);
              return () -> {};
            }));
  }

  private void finishOperations(List<Instance> pool, Supplier<Plan> last) {
    for (int left = MOST_UNFINISHED; left > 0; left--) {
      Task task = job.unfinished(network.history);
      if (task == null) {
        return;
      }
      startCalmly(pool, last, task);
    }
    throw new Violation("An operation made no progress once the faults had stopped.");
  }

  String buildOf(Plan deployed) {
    return job.buildOf(deployed);
  }

  long now() {
    return now;
  }

  /** The job's stores, as some process reaches them. */
  Stores stores(OrderedStore home, Store other, FileStore files) {
    Map<String, Backing> bound = new TreeMap<>();
    job.apart().forEach(state -> bound.put(state, new Backing.Cells("other", other)));
    plan.testedInFiles().forEach(state -> bound.put(state, new Backing.Files("disk", files)));
    return new Stores(home, bound, fileRules);
  }

  boolean isStormy() {
    return stormy;
  }

  boolean requestFails() {
    return stormy && dice.percent(failures);
  }

  /** A sleep may last longer than was asked, which also gets a lease over with in few polls. */
  void sleep(long millis) {
    now += millis + dice.oneOf(0, 0, 2_500, 7_000);
  }

  /** Lets anything happen before a process's next request. */
  Fate between(Instance instance) {
    if (++requests > MOST_REQUESTS) {
      throw new Violation("The engine keeps making requests, and gets nowhere.");
    }
    if (!stormy) {
      return Fate.GO_ON;
    }
    if (dice.percent(arrivals)) {
      network.deliverLate();
    }
    if (!dice.percent(instance.unrest) || turnsLeft <= 0) {
      return Fate.GO_ON;
    }
    if (dice.percent(deaths)) {
      return Fate.DIE;
    }
    if (nested == MOST_NESTED || dice.percent(50)) {
      return Fate.STALL;
    }
    // The cheap way to stall: others run on top of this process's stack.
    nested++;
    for (int turns = dice.oneOf(1, 1, 2, 4); turns > 0 && turnsLeft > 0; turns--) {
      turn();
    }
    nested--;
    return Fate.GO_ON;
  }

  private void turn() {
    turnsLeft--;
    now += dice.oneOf(0, 0, 0, 0, 1, 1, 50, 3_500, 7_000);
    if (!stalled.isEmpty() && dice.percent(wakings)) {
      wake();
      return;
    }
    Task query = dice.percent(queries) ? job.query(dice, network.history) : null;
    if (query != null) {
      start(readers, job.anyDeploy(dice), query);
    } else if (!startReplay() && !startOperation()) {
      start(writers, job.anyDeploy(dice), clients.anyDelivery());
    }
  }

  private boolean startOperation() {
    Task task = job.hasOperator() ? job.operation(dice, network.history, directQueries()) : null;
    if (task != null) {
      // An operation makes many requests, and faults must reach its last ones too.
      start(writers, job.anyDeploy(dice), task, dice.oneOf(0, 1, 2, 5));
    }
    return task != null;
  }

  private boolean startReplay() {
    Plan repaired = job.repaired();
    if (repaired == null || !dice.percent(30)) {
      return false;
    }
    List<Contents.Letter> letters = new Contents(directQueries()).deadLetters();
    if (!letters.isEmpty()) {
      start(operators, () -> repaired, clients.replay(letters));
    }
    return !letters.isEmpty();
  }

  private void startCalmly(List<Instance> idle, Supplier<Plan> deployed, Task task) {
    while (dice.percent(30) && straggle()) {
      // Some stragglers come while the work is still being done.
    }
    start(idle, deployed, task);
  }

  private boolean straggle() {
    if (stalled.isEmpty()) {
      return network.deliverLate();
    }
    if (dice.percent(50) || !network.deliverLate()) {
      wake();
    }
    return true;
  }

  private void start(List<Instance> pool, Supplier<Plan> deployed, Task task) {
    start(pool, deployed, task, dice.oneOf(0, 3, 8, 20));
  }

  private void start(List<Instance> pool, Supplier<Plan> deployed, Task task, int unrest) {
    List<Instance> warm = pool.stream().filter(one -> one.isIdle() && one.age() < OLDEST).toList();
    Instance instance;
    if (warm.isEmpty() || dice.percent(15)) {
      instance = new Instance(this, deployed, ++processes, skew());
      pool.add(instance);
    } else {
      instance = dice.pick(warm);
    }
    instance.unrest = unrest;
    instance.start(task, stormy && dice.percent(8) ? dice.oneOf(1, 400) : 0);
    park(instance);
  }

  private void wake() {
    Instance instance = dice.take(stalled);
    trace.say(() -> instance + " wakes");
    instance.run();
    park(instance);
  }

  private void park(Instance instance) {
    if (instance.isStalled()) {
      stalled.add(instance);
    }
  }

  private long skew() {
    if (!stormy || !dice.percent(skews)) {
      return 0;
    }
    trace.note(Event.SKEWED_CLOCK);
    return dice.oneOf(-3_600_000, -8_000, -2_000, 2_000, 8_000, 3_600_000);
  }

  private Queries directQueries() {
    Host clock = new SoleHost(() -> Instant.ofEpochMilli(now));
    return new Queries(plan, stores(network.store, network.other, network.disk), clock);
  }
}
