package dev.tine.local.internal.runtime;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.amazonaws.services.lambda.runtime.Context;
import com.amazonaws.services.lambda.runtime.RequestStreamHandler;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpHeaders;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.util.regex.Pattern;

/**
 * Runs a handler against the Runtime API where AWS's own client cannot, which is anywhere but
 * Linux. It is copied out as one class file, so it uses no other class of Tine's.
 */
final class PortableRuntime {
  private PortableRuntime() {}

  public static void main(String[] args) throws Exception {
    RequestStreamHandler handler =
        Class.forName(args[0])
            .asSubclass(RequestStreamHandler.class)
            .getConstructor()
            .newInstance();
    HttpClient http = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    URI api =
        URI.create(
            "http://"
                + System.getenv("AWS_LAMBDA_RUNTIME_API")
                + "/2018-06-01/runtime/invocation/");
    while (true) {
      HttpResponse<byte[]> next =
          http.send(
              HttpRequest.newBuilder(api.resolve("next")).build(), BodyHandlers.ofByteArray());
      Context context = context(next.headers());
      ByteArrayOutputStream reply = new ByteArrayOutputStream();
      String outcome = "/response";
      try {
        handler.handleRequest(new ByteArrayInputStream(next.body()), reply, context);
      } catch (IOException | RuntimeException e) {
        outcome = "/error";
        reply.reset();
        reply.write(error(e).getBytes(UTF_8));
      }
      http.send(
          HttpRequest.newBuilder(api.resolve(context.getAwsRequestId() + outcome))
              .POST(BodyPublishers.ofByteArray(reply.toByteArray()))
              .build(),
          BodyHandlers.discarding());
    }
  }

  private static String error(Exception e) {
    String message =
        Pattern.compile("[\"\\\\\\p{Cntrl}]")
            .matcher(String.valueOf(e.getMessage()))
            .replaceAll(found -> "\\\\u%04x".formatted((int) found.group().charAt(0)));
    return "{\"errorType\":\"%s\",\"errorMessage\":\"%s\"}"
        .formatted(e.getClass().getName(), message);
  }

  private static Context context(HttpHeaders headers) {
    String id = headers.firstValue("Lambda-Runtime-Aws-Request-Id").orElseThrow();
    long deadline = headers.firstValueAsLong("Lambda-Runtime-Deadline-Ms").orElseThrow();
    return (Context)
        Proxy.newProxyInstance(
            Context.class.getClassLoader(),
            new Class<?>[] {Context.class},
            (proxy, method, arguments) ->
                switch (method.getName()) {
                  case "getAwsRequestId" -> id;
                  case "getRemainingTimeInMillis" -> (int) (deadline - System.currentTimeMillis());
                  case "getFunctionName" -> System.getenv("AWS_LAMBDA_FUNCTION_NAME");
                  case "getMemoryLimitInMB" ->
                      Integer.valueOf(System.getenv("AWS_LAMBDA_FUNCTION_MEMORY_SIZE"));
                  default -> null;
                });
  }
}
