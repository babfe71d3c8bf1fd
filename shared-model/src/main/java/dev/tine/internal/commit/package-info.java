/**
 * The commit protocol, through which every change to states, receipts and dead letters goes. A
 * caller hands a {@code Transaction} to a {@code Session}. Start reading at {@code Protocol}.
 */
@NullMarked
package dev.tine.internal.commit;

import org.jspecify.annotations.NullMarked;
