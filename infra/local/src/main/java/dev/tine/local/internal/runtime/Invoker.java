package dev.tine.local.internal.runtime;

/** Something that invokes a function and waits for its result. */
@FunctionalInterface
public interface Invoker {
  Result invoke(byte[] event) throws InterruptedException;
}
