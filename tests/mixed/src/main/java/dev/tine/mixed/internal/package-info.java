/** An app for the tests of several stores at once. */
@NullMarked
package dev.tine.mixed.internal;

import org.jspecify.annotations.NullMarked;
