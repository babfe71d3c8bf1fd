package dev.tine.internal.sim;

import dev.tine.Aggregators;
import dev.tine.Source;
import dev.tine.State;
import dev.tine.Storage;
import dev.tine.Stream;
import dev.tine.Windowed;
import dev.tine.Windows;
import dev.tine.internal.store.Bytes;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;

/** A record of a {@link Scenario}: a subject, an amount, and the day after the start if not 0. */
record Charge(String subject, long amount, Instant time) {
  static final Windows DAYS = Windows.days(ZoneOffset.UTC);

  static Charge parse(byte[] record) {
    String[] words = new Bytes(record).toString().split(" ", -1);
    Duration later = Duration.ofDays(words.length > 2 ? Long.parseLong(words[2]) : 0);
    return new Charge(
        words[0], Long.parseLong(words[1]), Instant.ofEpochMilli(Simulation.START).plus(later));
  }

  static Source<Charge> kept(Source<Charge> in) {
    return in.keepHistory(Charge::subject, Charge::time, Duration.ofDays(400));
  }

  /** The state "sums", by subject. */
  static State<String, Long> sums(Stream<Charge> in, Storage storage) {
    return in.groupBy(Charge::subject)
        .persistentAggregate("sums", Aggregators.sum(Charge::amount), storage)
        .bySubject();
  }

  /** The state "sums", by subject and day. */
  static State<Windowed<String>, Long> daily(Stream<Charge> in, Windows days) {
    return in.groupBy(Charge::subject)
        .window(days, Charge::time)
        .persistentAggregate("sums", Aggregators.sum(Charge::amount))
        .bySubject();
  }

  static void inRuns(Source<Charge> in) {
    sums(kept(in), Storage.runs());
  }

  static void inCells(Source<Charge> in) {
    sums(kept(in), Storage.opaque());
  }
}
