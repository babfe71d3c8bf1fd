/** The parts of the construct, and the app. Not for users to call. */
@NullMarked
package dev.tine.cdk.internal;

import org.jspecify.annotations.NullMarked;
