/** Stand-ins for DynamoDB and Kinesis that need Node and nothing else. */
@NullMarked
package dev.tine.emulators.internal;

import org.jspecify.annotations.NullMarked;
