/** Close, rebuild, cancel and erase. Each is made of txids like any other. */
@NullMarked
package dev.tine.internal.operate;

import org.jspecify.annotations.NullMarked;
