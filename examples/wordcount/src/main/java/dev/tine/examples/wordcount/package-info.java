/** Trident's word count. */
@NullMarked
package dev.tine.examples.wordcount;

import org.jspecify.annotations.NullMarked;
