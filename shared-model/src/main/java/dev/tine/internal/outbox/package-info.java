/** Makes the entries of the outbox, and delivers them. */
@NullMarked
package dev.tine.internal.outbox;

import org.jspecify.annotations.NullMarked;
