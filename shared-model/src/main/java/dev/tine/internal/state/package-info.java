/** What a state is declared to be, and where in the store its values lie. */
@NullMarked
package dev.tine.internal.state;

import org.jspecify.annotations.NullMarked;
