package dev.tine.functions.deployment.internal;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.annotation.JsonDeserialize;
import dev.tine.Decoders;
import dev.tine.Topology;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Map;

/** Types that an app might take from other jars. */
final class Library {
  private Library() {}

  record Order(Map<String, ArrayDeque<? extends Line>> lines, List<Tag[]> tags, Payment payment) {}

  record Line(Unit unit) {}

  enum Unit {
    PIECE
  }

  @JsonDeserialize(using = TagReader.class)
  static class Tag {}

  abstract static class TagReader extends JsonDeserializer<Tag> {}

  sealed interface Payment permits Card, Other {}

  record Card() implements Payment {}

  @JsonSubTypes(@JsonSubTypes.Type(Voucher.class))
  non-sealed interface Other extends Payment {}

  record Voucher() implements Other {}

  static class Base {}

  static class Bean extends Base {
    public Computed getComputed() {
      return new Computed();
    }
  }

  static class Computed {}

  record Row() {}

  record Refund() {}

  static class Client {
    boolean accepts() {
      return true;
    }
  }

  static class Parsers {
    static Bean bean(String args) {
      return new Bean();
    }

    static List<Row> rows(String args) {
      return List.of();
    }
  }

  static class SharedStreams {
    static void addTo(Topology topology) {
      topology.newStream("refunds", Decoders.json(Refund.class));
    }
  }
}
