package dev.tine.internal.codec;

import dev.tine.Codec;
import dev.tine.internal.store.ByteReader;
import dev.tine.internal.store.ByteWriter;
import java.util.ArrayList;
import java.util.List;

/** Two encoded values, each led by its length. An upgrade of either is an upgrade of the pair. */
public record PairCodec<A, B>(Codec<A> first, Codec<B> second) implements Codec<Pair<A, B>> {
  public PairCodec {
    // A stored value has one version number, which cannot tell in what order two parts changed.
    if (!first.earlierVersions().isEmpty() && !second.earlierVersions().isEmpty()) {
      throw new IllegalArgumentException(
          "Only one part of a chain may declare upgrades, and both '%s' and '%s' do. Use a new state."
              .formatted(first.name(), second.name()));
    }
  }

  @Override
  public String name() {
    return "pair(" + first.name() + "," + second.name() + ")";
  }

  @Override
  public byte[] encode(Pair<A, B> pair) {
    return new ByteWriter()
        .bytes(first.encode(pair.first()))
        .bytes(second.encode(pair.second()))
        .toByteArray();
  }

  @Override
  public Pair<A, B> decode(byte[] bytes) {
    ByteReader in = new ByteReader(bytes);
    return new Pair<>(first.decode(in.bytes()), second.decode(in.bytes()));
  }

  @Override
  public List<Codec<Pair<A, B>>> earlierVersions() {
    List<Codec<Pair<A, B>>> versions = new ArrayList<>();
    first.earlierVersions().forEach(older -> versions.add(new PairCodec<>(older, second)));
    second.earlierVersions().forEach(older -> versions.add(new PairCodec<>(first, older)));
    return versions;
  }
}
