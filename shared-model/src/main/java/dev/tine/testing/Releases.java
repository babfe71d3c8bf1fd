package dev.tine.testing;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The releases of a job that have been deployed, and the name of each one's build. */
final class Releases<R> {
  static final String FIRST_BUILD = "build 0";

  private final Map<BillingJob<R>, String> builds = new HashMap<>();
  private final List<BillingJob<R>> deployed = new ArrayList<>();
  private final MortalStack stack;
  private final Expectations<R> expectations;
  private int count;

  Releases(BillingJob<R> first, MortalStack stack, Expectations<R> expectations) {
    this.stack = stack;
    this.expectations = expectations;
    builds.put(first, FIRST_BUILD);
    deployed.add(first);
    expectations.deployed(first);
  }

  BillingJob<R> running() {
    return deployed.get(deployed.size() - 1);
  }

  /** The release before the running one, or that one if it is the first. */
  BillingJob<R> previous() {
    return deployed.get(Math.max(0, deployed.size() - 2));
  }

  /** Deploys a release, or throws the refusal. The running one is packaged as a new build. */
  void deploy(BillingJob<R> release) {
    if (release.equals(running())) {
      builds.remove(release);
    }
    stack.deploy(release.topology(), builds.computeIfAbsent(release, same -> "build " + ++count));
    deployed.add(release);
    expectations.deployed(release);
  }
}
