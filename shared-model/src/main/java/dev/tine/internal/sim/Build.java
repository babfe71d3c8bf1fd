package dev.tine.internal.sim;

import dev.tine.internal.plan.Plan;
import java.util.function.Supplier;

/**
 * One version of a job's code.
 *
 * @param plan called whenever a process starts
 */
record Build(String name, Supplier<Plan> plan) {}
