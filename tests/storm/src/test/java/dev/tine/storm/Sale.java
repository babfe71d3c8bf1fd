package dev.tine.storm;

import java.util.List;
import java.util.Random;

/** The tuple of every compared topology. Few users, items and amounts make for many ties. */
record Sale(String user, String item, long amount) {
  static final List<String> FIELDS = List.of("user", "item", "amount");

  static Sale random(Random random) {
    return new Sale("u" + random.nextInt(5), "i" + random.nextInt(7), random.nextInt(20) - 4L);
  }

  List<Object> values() {
    return List.of(user, item, amount);
  }
}
