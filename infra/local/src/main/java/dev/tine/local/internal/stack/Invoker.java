package dev.tine.local.internal.stack;

/** Something that invokes a function and waits for its result. */
@FunctionalInterface
interface Invoker {
  Result invoke(byte[] event) throws InterruptedException;
}
