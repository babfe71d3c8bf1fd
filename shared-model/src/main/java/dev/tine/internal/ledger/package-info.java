/** The manifest and the heads, which writers and readers both start from. */
@NullMarked
package dev.tine.internal.ledger;

import org.jspecify.annotations.NullMarked;
