/** The baselines on Flink. */
@NullMarked
package dev.tine.bench.flink.internal;

import org.jspecify.annotations.NullMarked;
