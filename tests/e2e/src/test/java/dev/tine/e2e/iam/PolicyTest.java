package dev.tine.e2e.iam;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.tine.local.internal.http.Wire;
import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PolicyTest {
  private static final String STATEMENTS =
      """
      [{"Effect": "Allow", "Action": ["s3:Get*", "s3:PutObject"], "Resource": "arn:b/a.?/*"},
       {"Effect": "Deny", "Action": "s3:PutObject", "Resource": ["arn:b/a.1/kept"]},
       {"Effect": "Allow", "Action": "sqs:SendMessage", "Resource": "*", "Condition": {}}]
      """;

  @ParameterizedTest
  @CsvSource({
    "s3:GetObject, arn:b/a.1/x/y, true",
    "S3:putobject, arn:b/a.1/x, true",
    "s3:GetObject, arn:b/a.1/kept, true",
    "s3:PutObject, arn:b/a.1/kept, false",
    "s3:DeleteObject, arn:b/a.1/x, false",
    "s3:GetObject, arn:b/A.1/x, false",
    "s3:GetObject, arn:b/ax1/x, false",
    "s3:GetObject, arn:b/a.12/x, false",
  })
  void aRequestNeedsAnAllowAndNoDeny(String action, String resource, boolean allowed)
      throws IOException {
    assertThat(policy().allows(action, resource)).isEqualTo(allowed);
  }

  @Test
  void aConditionIsNotTakenToHold() throws IOException {
    Policy policy = policy();

    assertThatIllegalStateException()
        .isThrownBy(() -> policy.allows("sqs:SendMessage", "arn:q"))
        .withMessageContaining("Condition");
  }

  private static Policy policy() throws IOException {
    return new Policy(Wire.JSON.readTree(STATEMENTS).valueStream().toList());
  }
}
