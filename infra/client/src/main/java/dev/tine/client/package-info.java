/** A client for a stack's HTTP routes. Start from {@link dev.tine.client.TineClient}. */
@NullMarked
package dev.tine.client;

import org.jspecify.annotations.NullMarked;
