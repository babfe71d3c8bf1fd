package dev.tine.internal.codec;

import java.time.ZoneId;
import java.util.Optional;
import java.util.concurrent.TimeUnit;

/**
 * What a decoder has been told about times.
 *
 * @param unit what a number counts since 1970; without one, numbers are refused
 * @param zone where a time with no offset is; without one, such times are refused
 */
public record TimeRules(Optional<TimeUnit> unit, Optional<ZoneId> zone) {
  public static final TimeRules OFFSET_ONLY = new TimeRules(Optional.empty(), Optional.empty());
}
