/** Sends a file's lines to a stream, so that each counts once even if the send is cut short. */
@NullMarked
package dev.tine.local.internal.send;

import org.jspecify.annotations.NullMarked;
