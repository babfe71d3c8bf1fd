package dev.tine.functions.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tine.internal.store.Bytes;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StackBucketTest {
  @Test
  void aFolderStandsInForTheBucketAndItsRequestsAreLogged(@TempDir Path data) {
    Path folder = data.resolve("my bucket");
    List<String> logged = new ArrayList<>();
    RequestLog log = (service, operation, target, file) -> logged.add(operation + " " + file);

    StackBucket.open(folder.toUri().toString(), log).put("shop/a", Bytes.of("content"));

    assertThat(folder.resolve("shop/a")).hasContent("content");
    assertThat(logged).containsExactly("PutObject shop/a");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          my-bucket                 | s3://BUCKET or file:///FOLDER
          s3://Bucket               | not the name of a bucket
          s3://me:hunter2^@bucket   | Illegal character
          https://me:hunter2@bucket | s3://BUCKET or file:///FOLDER
          """)
  void aWrongUrlIsRefusedWithItsCauseAndIsNotRepeated(String url, String cause) {
    assertThatThrownBy(() -> StackBucket.open(url, new RequestLog.None()))
        .hasMessageContainingAll("TINE_BUCKET", cause)
        .hasMessageNotContaining("hunter2");
  }
}
