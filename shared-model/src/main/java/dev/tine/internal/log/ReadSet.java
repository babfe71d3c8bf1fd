package dev.tine.internal.log;

import dev.tine.internal.Rule;
import dev.tine.internal.runs.Keys;
import dev.tine.internal.runs.Layers;
import dev.tine.internal.runs.Span;
import dev.tine.internal.store.ByteReader;
import dev.tine.internal.store.ByteWriter;
import java.util.ArrayList;
import java.util.List;

/** The keys and ranges on which a transaction's changes rest. A key may have been absent. */
record ReadSet(List<String> keys, List<Span> spans, Summary summary) {
  /** Takes keys that are sorted. */
  static ReadSet of(List<String> keys, List<Span> spans) {
    return new ReadSet(keys, spans, Summary.of(keys, spans));
  }

  static ReadSet read(ByteReader in) {
    return of(in.list(Keys::read), in.list(span -> new Span(Keys.read(in), Keys.read(in))));
  }

  void write(ByteWriter out) {
    out.list(keys, Keys::write);
    out.list(
        spans,
        (span, same) -> {
          Keys.write(span.from(), out);
          Keys.write(span.to(), out);
        });
  }

  /** Whether any of some later segments has changed what was read. */
  boolean isChangedBy(Log log, Head head, List<Segment> later) {
    List<Layers.Layer> suspects = new ArrayList<>();
    for (Segment segment : later) {
      if (segment.barrier() && log.host.keeps(Rule.BARRIER_ENDS_EARLIER)) {
        return true;
      }
      if (segment.mayHave(summary) && log.host.keeps(Rule.NO_WRITE_SINCE_READ)) {
        suspects.add(log.files.layer(head.manifest().id(), segment, 0));
      }
    }
    Layers layers = new Layers(log.host, suspects);
    return !suspects.isEmpty()
        && (!layers.get(keys).isEmpty()
            || spans.stream().anyMatch(span -> layers.scan(span).next() != null));
  }
}
