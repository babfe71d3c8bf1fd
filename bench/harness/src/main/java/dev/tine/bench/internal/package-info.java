/** The benchmark. Each part measures, checks its totals, and leaves figures for the report. */
@NullMarked
package dev.tine.bench.internal;

import org.jspecify.annotations.NullMarked;
