package dev.tine.internal.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.net.URI;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class StoreProvidersTest {
  private record Provider(String kind, Set<String> schemes) implements StoreProvider {
    @Override
    public Backing open(URI url) {
      return new Backing.Files(kind, new MemoryFileStore());
    }
  }

  private final StoreProviders providers =
      new StoreProviders(List.of(new Provider("s3", Set.of("s3"))));

  @Test
  void theSchemeChoosesTheDriverWhateverItsCase() {
    assertThat(providers.open(URI.create("S3://bucket")).kind()).isEqualTo("s3");
  }

  @Test
  void aMissingDriverIsNamedAsADependency() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> providers.open(URI.create("webhdfs://namenode/tine")))
        .withMessageContaining("dev.tine:tine-hdfs");
  }

  @Test
  void anUnknownSchemeIsAnsweredWithTheKnownOnes() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> providers.open(URI.create("hdfs://namenode/tine")))
        .withMessageContainingAll("webhdfs://", "'hdfs:'");
  }
}
