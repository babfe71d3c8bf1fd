/** Turns batches of messages into transactions: receipts, the topology's run, and dead letters. */
@NullMarked
package dev.tine.internal.ingest;

import org.jspecify.annotations.NullMarked;
