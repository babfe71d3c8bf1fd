package dev.tine.internal.log;

import java.util.OptionalLong;

/**
 * What came of a transaction.
 *
 * @param txid the txid that holds it, or nothing if it had no changes
 * @param retries how often it lost a race for a txid or was computed again
 */
public record Written<T>(T result, OptionalLong txid, int retries) {}
