/** The streams and queues of the local stack, and the pollers that deliver from them to ingest. */
@NullMarked
package dev.tine.local.internal.sources;

import org.jspecify.annotations.NullMarked;
