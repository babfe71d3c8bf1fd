/** Close, rebuild, cancel and erase. Start reading at {@code Operations} and {@code Runner}. */
@NullMarked
package dev.tine.internal.operate;

import org.jspecify.annotations.NullMarked;
