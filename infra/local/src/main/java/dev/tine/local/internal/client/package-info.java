/** Calls to a stack's HTTP routes, local or deployed. */
@NullMarked
package dev.tine.local.internal.client;

import org.jspecify.annotations.NullMarked;
