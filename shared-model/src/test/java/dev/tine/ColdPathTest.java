package dev.tine;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonFactory;
import dev.tine.internal.json.Json;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.List;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

class ColdPathTest {
  /** What word count asks of the built-ins. */
  public static final class WordCountsCalls implements Supplier<String> {
    @Override
    public String get() {
      var count = Aggregators.<String>count();
      Long one = count.init(Decoders.text().decode(new byte[] {'a'}));
      Long total = Aggregators.sum().combine(one, count.codec().decode(count.codec().encode(one)));
      return Json.write(List.of(Json.tuple(total)));
    }
  }

  private static URL home(Class<?> type) {
    return type.getProtectionDomain().getCodeSource().getLocation();
  }

  @Test
  void wordCountLoadsNeitherAnObjectMapperNorASketch() throws Exception {
    URL[] path = {home(Aggregators.class), home(ColdPathTest.class), home(JsonFactory.class)};
    try (URLClassLoader loader = new URLClassLoader(path, ClassLoader.getPlatformClassLoader())) {
      Object calls =
          loader.loadClass(WordCountsCalls.class.getName()).getConstructor().newInstance();

      assertThat(((Supplier<?>) calls).get()).isEqualTo("[[2]]");
    }
  }
}
