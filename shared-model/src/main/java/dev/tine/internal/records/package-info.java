/** The stored forms of Tine's own data: offsets, ids, the history, dead letters and the outbox. */
@NullMarked
package dev.tine.internal.records;

import org.jspecify.annotations.NullMarked;
