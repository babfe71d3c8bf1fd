package dev.tine.functions.deployment.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tine.Topology;
import dev.tine.functions.deployment.internal.Library.Base;
import dev.tine.functions.deployment.internal.Library.Bean;
import dev.tine.functions.deployment.internal.Library.Card;
import dev.tine.functions.deployment.internal.Library.Client;
import dev.tine.functions.deployment.internal.Library.Computed;
import dev.tine.functions.deployment.internal.Library.Line;
import dev.tine.functions.deployment.internal.Library.Order;
import dev.tine.functions.deployment.internal.Library.Parsers;
import dev.tine.functions.deployment.internal.Library.Payment;
import dev.tine.functions.deployment.internal.Library.Refund;
import dev.tine.functions.deployment.internal.Library.Row;
import dev.tine.functions.deployment.internal.Library.SharedStreams;
import dev.tine.functions.deployment.internal.Library.Tag;
import dev.tine.functions.deployment.internal.Library.TagReader;
import dev.tine.functions.deployment.internal.Library.Unit;
import dev.tine.functions.deployment.internal.Library.Voucher;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The app is the one class {@link SampleApp}. All that it uses stands for other jars. */
class UserTypesTest {
  private final UserTypes types = scan(getClass().getClassLoader());

  @Test
  void aClassLiteralBringsAllThatItHolds() {
    assertThat(types.data())
        .containsAll(names(Order.class, Line.class, Unit.class, Tag.class, Payment.class));
  }

  @Test
  void subtypesAndClassesThatAnnotationsNameAreIncluded() {
    assertThat(types.data()).containsAll(names(Card.class, Voucher.class, TagReader.class));
  }

  @Test
  void resultsAreIncludedThoughNoClassLiteralNamesThem() {
    assertThat(types.data()).containsAll(names(Bean.class, Base.class, Computed.class, Row.class));
  }

  @Test
  void aLibrarysPartOfTheTopologyIsReadLikeTheAppsOwn() {
    assertThat(types.data()).contains(Refund.class.getName());
    assertThat(types.code())
        .containsExactlyInAnyOrderElementsOf(names(SampleApp.class, SharedStreams.class));
  }

  @Test
  void arraysAndCollectionsThatJacksonMakesAreIncluded() {
    assertThat(types.containers()).containsAll(names(Tag[].class, ArrayDeque.class));
  }

  @Test
  void whatTheAppMerelyCallsIsLeftOut() {
    assertThat(types.data())
        .doesNotContainAnyElementsOf(
            names(Client.class, Parsers.class, String.class, Topology.class));
  }

  @Test
  void aTypeThatIsMissingFailsTheBuildByName() {
    assertThatThrownBy(() -> scan(without(Line.class)))
        .hasMessageContainingAll(SampleApp.class.getName(), "Library$Line");
  }

  private static UserTypes scan(ClassLoader loader) {
    return new UserTypes(names(SampleApp.class), loader);
  }

  private static List<String> names(Class<?>... classes) {
    return Arrays.stream(classes).map(Class::getName).toList();
  }

  private static ClassLoader without(Class<?> missing) {
    return new ClassLoader(missing.getClassLoader()) {
      @Override
      protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        if (name.equals(missing.getName())) {
          throw new ClassNotFoundException(name);
        }
        if (!name.equals(Order.class.getName())) {
          return super.loadClass(name, resolve);
        }
        try (InputStream in = getResourceAsStream(name.replace('.', '/') + ".class")) {
          byte[] bytecode = in.readAllBytes();
          return defineClass(name, bytecode, 0, bytecode.length);
        } catch (IOException e) {
          throw new ClassNotFoundException(name, e);
        }
      }
    };
  }
}
