package dev.tine;

/**
 * The entry point of an application. The build looks for the one class that implements this and
 * calls its public constructor, which takes no arguments.
 */
public interface TopologyProvider {
  /** Declares the topology. Runs during the build and again whenever a function starts. */
  Topology topology();
}
