/** JSON for replies, records and stored values. */
@NullMarked
package dev.tine.internal.json;

import org.jspecify.annotations.NullMarked;
