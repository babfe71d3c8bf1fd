package dev.tine.internal.catalog;

import dev.tine.internal.keys.KeyShape;
import dev.tine.internal.log.Doom;
import dev.tine.internal.state.StateSpec;
import dev.tine.internal.store.ByteReader;
import dev.tine.internal.store.ByteWriter;
import java.util.Optional;

/**
 * Which part of a key names the subject. It is stored, so that an erase reaches the states that a
 * deploy has left out.
 *
 * @param type as {@link KeyShape#describe} gives it
 */
public record SubjectPart(int index, String type) {
  /** Of a state that no deploy has declared since it was upgraded: older formats did not say. */
  public static final SubjectPart UNKNOWN = new SubjectPart(0, "");

  public static Optional<SubjectPart> of(StateSpec<?, ?, ?> state) {
    return state.rules().subjectPart().stream()
        .mapToObj(index -> new SubjectPart(index, state.keys().typeOf(index)))
        .findAny();
  }

  static SubjectPart read(ByteReader in) {
    return new SubjectPart(in.count(), in.text());
  }

  void write(ByteWriter out) {
    out.number(index).text(type);
  }

  /** A subject's keys among those in a space that follow a prefix, if it can have any. */
  public Optional<Doom> doom(String space, String prefix, String subject) {
    return equals(UNKNOWN)
        ? Optional.empty()
        : KeyShape.partOfType(type, subject).map(part -> Doom.of(space, prefix, index, part));
  }
}
