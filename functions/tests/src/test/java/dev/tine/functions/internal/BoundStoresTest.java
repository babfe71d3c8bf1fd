package dev.tine.functions.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tine.internal.plan.Plan;
import dev.tine.internal.store.Backing;
import dev.tine.internal.store.MemoryFileStore;
import dev.tine.internal.store.StoreProvider;
import dev.tine.internal.store.StoreProviders;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BoundStoresTest {
  private final List<String> opened = new ArrayList<>();

  private Map<String, Backing> open(String bindings) {
    return BoundStores.open(
        bindings,
        Plan.of(new Shop().topology()),
        new StoreProviders(List.of(new Hdfs())),
        new RequestLog.None());
  }

  @Test
  void statesOfOneUrlShareAStoreAndAUrlKeepsItsCommasAndOptions() {
    String url = "webhdfs://one,two:9870/tine?user=a&b=c";

    Map<String, Backing> bound = open(" counts=" + url + "\n  spent=" + url + " ");

    assertThat(opened).containsExactly(url);
    assertThat(bound).containsOnlyKeys("counts", "spent");
    assertThat(bound.get("counts")).isSameAs(bound.get("spent"));
  }

  @Test
  void theWordDynamoDbBindsAStateToCellsInTheStateTable() {
    assertThat(open("counts=dynamodb")).containsExactly(Map.entry("counts", new Backing.Home()));
  }

  @Test
  void aBlankVariableBindsNothing() {
    assertThat(open(" ")).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          count=webhdfs://nn/t                       | the states of shop are: counts, spent
          counts=memcached://host                    | Add the dependency dev.tine:tine-memcached
          counts=redis://me:hunter2@host             | must start with cassandra://
          counts=hdfs                                | has no scheme
          webhdfs://me:hunter2@nn/t?user=me          | STATE=URL
          counts = webhdfs://nn/t                    | STATE=URL
          counts=webhdfs://me:hunter2^@nn/t          | The URL of the store of 'counts' is wrong
          counts=webhdfs://a/t counts=webhdfs://b/t  | is given two stores
          """)
  void aWrongBindingIsRefusedWithItsCauseAndWithoutItsUrl(String bindings, String cause) {
    assertThatThrownBy(() -> open(bindings))
        .hasMessageContainingAll("TINE_STORES", cause)
        .satisfies(
            refusal -> {
              for (Throwable t = refusal; t != null; t = t.getCause()) {
                assertThat(t).hasMessageNotContaining("hunter2");
              }
            });
  }

  private final class Hdfs implements StoreProvider {
    @Override
    public String kind() {
      return "hdfs";
    }

    @Override
    public Set<String> schemes() {
      return Set.of("webhdfs");
    }

    @Override
    public Backing open(URI url) {
      opened.add(url.toString());
      return new Backing.Files(kind(), new MemoryFileStore());
    }
  }
}
