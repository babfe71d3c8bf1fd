package dev.tine.internal.plan;

/** Lets {@link Plan#of} reach a topology's plan without making that part of the API. */
public abstract class Blueprint {
  private final Plan plan;

  protected Blueprint(Plan plan) {
    this.plan = plan;
  }

  protected final Plan plan() {
    return plan;
  }
}
