/** The write side: from a source's batch to committed txids. {@code Attempt} is the protocol. */
@NullMarked
package dev.tine.internal.ingest;

import org.jspecify.annotations.NullMarked;
