package dev.tine.cdk.internal;

import dev.tine.internal.http.Route;
import java.util.List;
import java.util.Set;
import software.amazon.awscdk.ArnComponents;
import software.amazon.awscdk.Stack;
import software.amazon.awscdk.services.cloudwatch.Metric;
import software.amazon.awscdk.services.iam.Grant;
import software.amazon.awscdk.services.iam.GrantOnPrincipalOptions;
import software.amazon.awscdk.services.iam.IGrantable;
import software.amazon.awscdk.services.logs.RetentionDays;
import software.constructs.Construct;

/** A deployed API Gateway stage that serves every {@link Route} to signed requests only. */
public record Api(
    Stack stack, String id, String stage, String url, Metric serverErrors, Metric latency) {

  /** The limit on each route. */
  public record Throttle(int requestsPerSecond, int burst) {
    public Throttle {
      if (requestsPerSecond < 1 || burst < 1) {
        throw new IllegalArgumentException("A throttle's rate and burst are at least 1.");
      }
    }
  }

  public static Api http(
      Construct scope, Functions functions, Throttle throttle, RetentionDays logRetention) {
    return HttpGateway.create(scope, functions, throttle, logRetention);
  }

  public static Api rest(Construct scope, Functions functions, Throttle throttle) {
    return RestGateway.create(scope, functions, throttle);
  }

  public Grant grant(IGrantable grantee, Set<Route> routes) {
    return Grant.addToPrincipal(
        GrantOnPrincipalOptions.builder()
            .grantee(grantee)
            .actions(List.of("execute-api:Invoke"))
            .resourceArns(
                routes.stream().map(this::pattern).distinct().sorted().map(this::arn).toList())
            .build());
  }

  /**
   * A star in a policy also matches slashes. If one stood for the stage or the method, a caller
   * could reach another route by putting the permitted words later in its path. So the stage, the
   * method and the first segment are all spelled out.
   */
  private String pattern(Route route) {
    return stage + "/" + route.method() + route.path().replaceFirst("\\{.*", "*");
  }

  private String arn(String pattern) {
    return stack.formatArn(
        ArnComponents.builder().service("execute-api").resource(id).resourceName(pattern).build());
  }
}
