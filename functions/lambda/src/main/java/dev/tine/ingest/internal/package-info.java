/** The function that commits batches from Kinesis, SQS and HTTP. */
@NullMarked
package dev.tine.ingest.internal;

import org.jspecify.annotations.NullMarked;
