/** The tools of work that writes but is no batch of messages, such as a close or the outbox. */
@NullMarked
package dev.tine.internal.desk;

import org.jspecify.annotations.NullMarked;
