package dev.tine.internal.sim;

import dev.tine.internal.ingest.Ingestor;
import dev.tine.internal.ingest.Message;
import dev.tine.internal.read.Queries;
import java.util.List;

/**
 * One invocation of a function.
 *
 * @param batch the messages that it may commit
 */
record Task(String name, List<Message> batch, Work work) {
  /** The engine of one process. */
  record Engine(Ingestor ingestor, Queries queries) {}

  /** It may be run many times over, so it has no effect but through the engine and its result. */
  interface Work {
    /** Calls the engine, and returns what the caller does with the reply. */
    Runnable perform(Engine engine, long now);
  }
}
