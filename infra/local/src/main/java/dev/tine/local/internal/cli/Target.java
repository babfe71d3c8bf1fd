package dev.tine.local.internal.cli;

import dev.tine.client.internal.Api;
import dev.tine.client.internal.Signer;
import java.net.URI;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** The options that say which stack a command is for. */
final class Target {
  private static final String LOCAL = "http://127.0.0.1:8080";

  @Option(
      names = "--url",
      paramLabel = "URL",
      converter = HttpUrl.class,
      scope = ScopeType.INHERIT,
      description = "The stack. Default: TINE_URL if that is set, else " + LOCAL + ".")
  @Nullable URI url;

  @Option(
      names = "--region",
      paramLabel = "REGION",
      scope = ScopeType.INHERIT,
      description = "Sign for this AWS region. A URL of API Gateway's own needs none.")
  @Nullable String region;

  Api api() {
    String variable = System.getenv("TINE_URL");
    URI stack =
        url != null
            ? url
            : new HttpUrl().convert(variable == null || variable.isBlank() ? LOCAL : variable);
    return new Api(stack, region != null ? Signer.in(region) : Signer.forUrl(stack).orElse(null));
  }
}
