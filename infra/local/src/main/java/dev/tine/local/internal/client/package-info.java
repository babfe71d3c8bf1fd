/** How a command that calls a stack shows its progress, and fails. */
@NullMarked
package dev.tine.local.internal.client;

import org.jspecify.annotations.NullMarked;
