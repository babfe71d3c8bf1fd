package dev.tine.cassandra.internal;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SecretsTest {
  @ParameterizedTest
  @CsvSource({
    "shop/cassandra, https://secretsmanager.us-east-1.amazonaws.com",
    "arn:aws:secretsmanager:eu-west-1:1:secret:a, https://secretsmanager.eu-west-1.amazonaws.com",
    "arn:aws-cn:secretsmanager:cn-north-1:1:secret:a, https://secretsmanager.cn-north-1.amazonaws.com.cn"
  })
  void aSecretIsLookedForInTheRegionOfItsArnOrElseTheFunctions(String secret, String endpoint) {
    assertThat(Secrets.endpointIn(Secrets.regionOf(secret))).hasToString(endpoint);
  }
}
