/** The store on DynamoDB. */
@NullMarked
package dev.tine.dynamodb.internal;

import org.jspecify.annotations.NullMarked;
