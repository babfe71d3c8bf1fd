/** Makes the entries of the outbox, each once, and delivers them at least once. */
@NullMarked
package dev.tine.internal.outbox;

import org.jspecify.annotations.NullMarked;
