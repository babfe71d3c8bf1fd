/** Turns batches of messages into transactions: offsets, the topology's run, and dead letters. */
@NullMarked
package dev.tine.internal.ingest;

import org.jspecify.annotations.NullMarked;
