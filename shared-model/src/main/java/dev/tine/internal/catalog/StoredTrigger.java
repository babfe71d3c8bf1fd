package dev.tine.internal.catalog;

import dev.tine.internal.store.ByteReader;
import dev.tine.internal.store.ByteWriter;
import java.util.List;

/**
 * What is stored of a kind of outbox entry.
 *
 * @param bills whether a close must issue its entries
 * @param since the txid before the one that declared it
 * @param subjects where the keys of its entries have had their subject
 */
public record StoredTrigger(String state, boolean bills, long since, List<SubjectPart> subjects) {
  static StoredTrigger read(ByteReader in) {
    return new StoredTrigger(in.text(), in.flag(), in.number(), in.list(SubjectPart::read));
  }

  void write(ByteWriter out) {
    out.text(state).flag(bills).number(since).list(subjects, SubjectPart::write);
  }
}
