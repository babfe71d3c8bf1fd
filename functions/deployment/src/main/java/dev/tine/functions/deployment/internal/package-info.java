/** The half of the Quarkus extension that runs while an app is built. */
@NullMarked
package dev.tine.functions.deployment.internal;

import org.jspecify.annotations.NullMarked;
