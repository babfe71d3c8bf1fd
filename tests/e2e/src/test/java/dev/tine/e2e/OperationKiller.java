package dev.tine.e2e;

import static dev.tine.e2e.RunningStack.json;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tine.client.internal.Api;
import dev.tine.definition.internal.Role;
import dev.tine.local.internal.stack.KillPoint;
import dev.tine.local.internal.stack.Stack;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.Lock;

/**
 * Takes an operation to its end while it kills the functions that carry it out: first at one of its
 * commits, and then in each phase that the status shows.
 */
final class OperationKiller {
  private static final int FUNCTION_DIED = 502;
  private static final int TRY_AGAIN = 503;

  private final HttpClient http =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private final Random random = new Random();
  private final List<String> deaths = new ArrayList<>();
  private final Stack stack;
  private final Api api;
  private final Lock traffic;

  /**
   * While it holds {@code traffic}, no batch can run into the trap that is meant for an operation.
   */
  OperationKiller(Stack stack, Api api, Lock traffic) {
    this.stack = stack;
    this.api = api;
    this.traffic = traffic;
  }

  /** The route and the moment of each request that has died. */
  List<String> deaths() {
    return deaths;
  }

  /** Returns the last reply. The target has a query. */
  JsonNode finish(String target) throws InterruptedException {
    String route = target.split("[/?]", -1)[1];
    Instant deadline = Instant.now().plus(Tine.PATIENCE);
    Set<String> phases = new HashSet<>();
    String next = target;
    HttpResponse<String> reply = postIntoTrap(route, target);
    while (true) {
      if (reply.statusCode() != FUNCTION_DIED && reply.statusCode() != TRY_AGAIN) {
        JsonNode progress = json(reply);
        if (progress.path("done").asBoolean(true)) {
          return progress;
        }
        next = target + "&operation=" + progress.get("operation").asText("");
      }
      assertThat(Instant.now()).as("%s still says %s", target, reply.body()).isBefore(deadline);
      reply = postAndKillInANewPhase(route, next, phases);
    }
  }

  private HttpResponse<String> postIntoTrap(String route, String target) {
    traffic.lock();
    try {
      CompletableFuture<Long> trap =
          stack.killIngest(
              random.nextBoolean() ? new KillPoint.BeforeCommit() : new KillPoint.DuringCommit());
      HttpResponse<String> reply = noted(route + " commit", post(target));
      trap.cancel(false);
      return reply;
    } finally {
      traffic.unlock();
    }
  }

  private HttpResponse<String> postAndKillInANewPhase(
      String route, String target, Set<String> phases) throws InterruptedException {
    CompletableFuture<HttpResponse<String>> reply = post(target);
    String phase = "";
    while (!reply.isDone()) {
      Thread.sleep(20);
      phase = api.get("/status").at("/operation/phase").asText();
      if (!phase.isEmpty() && phases.add(phase)) {
        // There is no telling which busy copy has the operation, so batches die too.
        while (!reply.isDone() && stack.killBusy(Role.INGEST)) {
          Thread.sleep(20);
        }
      }
    }
    return noted(route + " " + phase, reply);
  }

  private HttpResponse<String> noted(
      String moment, CompletableFuture<HttpResponse<String>> pending) {
    HttpResponse<String> reply = Tine.await(pending);
    if (reply.statusCode() == FUNCTION_DIED) {
      deaths.add(moment);
    }
    return reply;
  }

  private CompletableFuture<HttpResponse<String>> post(String target) {
    URI url = URI.create(stack.front().url() + target);
    return http.sendAsync(
        HttpRequest.newBuilder(url).POST(BodyPublishers.noBody()).build(), BodyHandlers.ofString());
  }
}
