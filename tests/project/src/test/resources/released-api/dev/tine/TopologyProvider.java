package dev.tine;

public interface TopologyProvider {
  public abstract dev.tine.Topology topology();
}
