/** The HTTP and JSON plumbing that the servers of the local stack and the CLI share. */
@NullMarked
package dev.tine.local.internal.http;

import org.jspecify.annotations.NullMarked;
