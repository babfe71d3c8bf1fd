package dev.tine.internal.state;

/** How a topology asks for a state's values to be kept. A {@code StateLayout} carries it out. */
public sealed interface Placement {
  /** The rule by which the state's cells are written and read. */
  Guarantee kind();

  /** The name that the topology's description gives it. */
  String label();

  /** How many buckets each lane packs its keys into, or 0. */
  int buckets();

  /** Whether it gives way to an opaque state that is stored already. The manifest then decides. */
  default boolean onlyIfNew() {
    return false;
  }

  /** Each key has a cell of its own in each lane. */
  record PerKey(Guarantee kind) implements Placement {
    @Override
    public String label() {
      return kind.label();
    }

    @Override
    public int buckets() {
      return 0;
    }
  }

  /** Each key has a cell in each lane, in one of so many partitions. */
  record Spread(int partitions, boolean onlyIfNew) implements Placement {
    private static final int MOST = 64;

    public Spread {
      if (partitions < 1 || partitions > MOST) {
        throw new IllegalArgumentException(
            "A state is spread over 1 to %s partitions, not %s.".formatted(MOST, partitions));
      }
    }

    @Override
    public Guarantee kind() {
      return Guarantee.OPAQUE;
    }

    @Override
    public String label() {
      return "spread";
    }

    @Override
    public int buckets() {
      return 0;
    }
  }

  /** Many keys share a cell, which is called a bucket. */
  record InBuckets(int buckets) implements Placement {
    /**
     * So many short keys with counters, and what a batch changes of them, deflate to under 1 KB.
     */
    private static final int KEYS_PER_BUCKET = 48;

    public static InBuckets forKeys(int expectedKeys) {
      if (expectedKeys < 1) {
        throw new IllegalArgumentException("A packed state expects at least one key.");
      }
      return new InBuckets((expectedKeys - 1) / KEYS_PER_BUCKET + 1);
    }

    @Override
    public Guarantee kind() {
      return Guarantee.OPAQUE;
    }

    @Override
    public String label() {
      return "packed";
    }
  }
}
