/** Real servers for the stores that a state can be kept in, run on the loopback interface. */
@NullMarked
package dev.tine.emulators.internal.servers;

import org.jspecify.annotations.NullMarked;
