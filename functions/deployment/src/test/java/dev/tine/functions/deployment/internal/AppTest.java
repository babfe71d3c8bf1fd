package dev.tine.functions.deployment.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tine.Aggregators;
import dev.tine.Decoders;
import dev.tine.Topology;
import dev.tine.TopologyProvider;
import java.io.IOException;
import org.jboss.jandex.Index;
import org.junit.jupiter.api.Test;

class AppTest {
  public abstract static class Counting implements TopologyProvider {
    abstract String state();

    @Override
    public Topology topology() {
      Topology topology = new Topology("counting");
      topology
          .newStream("lines", Decoders.text())
          .persistentAggregate(state(), Aggregators.count());
      return topology;
    }
  }

  public static class Sound extends Counting {
    @Override
    String state() {
      return "total";
    }
  }

  public static class Unsound extends Counting {
    @Override
    String state() {
      return "grand total!";
    }
  }

  public static class NeedsArgument extends Sound {
    public NeedsArgument(int unused) {}
  }

  @Test
  void theOneConcreteProviderIsFoundAndDescribed() throws IOException {
    App app = App.find(Index.of(Counting.class, Sound.class));

    assertThat(app.describe(getClass().getClassLoader()).streams()).containsExactly("lines");
  }

  @Test
  void noProviderOrSeveralFailTheBuildByName() {
    assertThatThrownBy(() -> App.find(Index.of(Counting.class))).hasMessageEndingWith("has: none.");
    assertThatThrownBy(() -> App.find(Index.of(Counting.class, Sound.class, Unsound.class)))
        .hasMessageContainingAll(Sound.class.getName(), Unsound.class.getName());
  }

  @Test
  void aRefusedTopologyFailsTheBuildWithItsReason() {
    assertThatThrownBy(() -> describe(Unsound.class))
        .hasMessageContainingAll(Unsound.class.getName(), "grand total!");
  }

  @Test
  void aProviderThatCannotBeMadeFailsTheBuild() {
    assertThatThrownBy(() -> describe(NeedsArgument.class))
        .hasMessageContainingAll(NeedsArgument.class.getName(), "constructor that takes nothing");
  }

  private static void describe(Class<?> provider) {
    new App(provider.getName()).describe(provider.getClassLoader());
  }
}
