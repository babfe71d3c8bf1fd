package dev.tine.internal.catalog;

import dev.tine.internal.store.ByteReader;
import dev.tine.internal.store.ByteWriter;
import java.util.List;

/**
 * What is stored of a kind of outbox entry.
 *
 * @param alerts whether it was last declared with a condition
 * @param bills whether a close must issue its entries
 * @param since the txid before the one that declared it
 * @param subjects where the keys of its entries have had their subject
 * @param build the build whose code gives what the state has in its open windows, or "" if a close
 *     has to check that. It has a "?" in front if no other has written since such a check began.
 * @param missed whether its state has missed records since the last close, and no whole history has
 *     filled it since
 */
public record StoredTrigger(
    String state,
    boolean alerts,
    boolean bills,
    long since,
    List<SubjectPart> subjects,
    String build,
    boolean missed) {
  private static final String CHECKING = "?";

  static StoredTrigger read(ByteReader in) {
    return new StoredTrigger(
        in.text(),
        in.flag(),
        in.flag(),
        in.number(),
        in.list(SubjectPart::read),
        in.text(),
        in.flag());
  }

  void write(ByteWriter out) {
    out.text(state).flag(alerts).flag(bills).number(since).list(subjects, SubjectPart::write);
    out.text(build).flag(missed);
  }

  StoredTrigger of(String renamed) {
    return new StoredTrigger(renamed, alerts, bills, since, subjects, build, missed);
  }

  public StoredTrigger agreeingWith(String code) {
    return new StoredTrigger(state, alerts, bills, since, subjects, code, missed);
  }

  /** This once a build has begun to check its state. */
  public StoredTrigger checkedBy(String code) {
    return build.equals(code) ? this : agreeingWith(CHECKING + code);
  }

  /** Whether no other build has written its state since this one agreed with it or checked it. */
  public boolean isLeftTo(String code) {
    return build.equals(code) || build.equals(CHECKING + code);
  }

  /** This once a build may write its state. */
  StoredTrigger writtenBy(String code) {
    return isLeftTo(code) ? this : agreeingWith("");
  }

  public StoredTrigger havingMissed() {
    return new StoredTrigger(state, alerts, bills, since, subjects, build, bills || missed);
  }

  /** This once its state has been filled from a history that has every record. */
  public StoredTrigger caughtUp() {
    return new StoredTrigger(state, alerts, bills, since, subjects, build, false);
  }

  /** This once a close has been made, in spite of any doubt, by a deploy that has it or not. */
  public StoredTrigger closed(boolean declared) {
    return new StoredTrigger(
        state, alerts, bills && declared, since, subjects, build, missed && !declared);
  }
}
