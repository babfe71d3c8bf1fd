/** Signed and retried calls to a stack's routes, for the client and for the tine command. */
@NullMarked
package dev.tine.client.internal;

import org.jspecify.annotations.NullMarked;
