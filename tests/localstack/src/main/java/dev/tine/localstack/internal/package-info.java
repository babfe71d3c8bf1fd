/** Runs LocalStack for the tests of other modules. */
@NullMarked
package dev.tine.localstack.internal;

import org.jspecify.annotations.NullMarked;
