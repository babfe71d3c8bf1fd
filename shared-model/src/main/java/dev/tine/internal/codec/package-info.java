/** The built-in codecs, decoders and envelopes. */
@NullMarked
package dev.tine.internal.codec;

import org.jspecify.annotations.NullMarked;
