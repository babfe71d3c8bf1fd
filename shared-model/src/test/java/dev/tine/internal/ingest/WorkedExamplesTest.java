package dev.tine.internal.ingest;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tine.Source;
import dev.tine.Storage;
import dev.tine.internal.store.Cell;
import dev.tine.rig.Rig;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The examples by which Trident's documentation explains its states. */
class WorkedExamplesTest {
  @Test
  void anOpaqueCellMovesItsValueToPrevUnderANewTxid() {
    Rig rig = manIsThreeAfterTwoTxids();
    rig.send("man man");
    assertThat(show(rig.cell("man"))).isEqualTo("5, prev 3, txid 3");

    rig.send("man man man");

    assertThat(show(rig.cell("man"))).isEqualTo("8, prev 5, txid 4");
  }

  @Test
  void anOpaqueCellStartsAgainFromPrevUnderTheSameTxid() {
    Rig rig = manIsThreeAfterTwoTxids();
    List<Message> batch = rig.next("man", "man", "man");
    rig.dieBefore(Rig::isCommit, batch.subList(0, 2));
    assertThat(show(rig.cell("man"))).isEqualTo("5, prev 3, txid 3");

    rig.ingest(batch);

    assertThat(show(rig.cell("man"))).isEqualTo("6, prev 3, txid 3");
  }

  @Test
  void aTransactionalCellThatHasTheTxidIsSkipped() {
    Rig rig = new Rig(Rig.wordCount(Source::transactional, Storage.transactional()));
    rig.send("man man man dog dog dog");
    rig.send(String.join(" ", Collections.nCopies(10, "apple")));
    List<Message> batch = rig.next("dog", "man", "man");
    rig.dieBefore(Rig.cellOf("man"), batch);
    assertThat(cells(rig))
        .containsExactly("3, prev null, txid 1", "4, prev null, txid 3", "10, prev null, txid 2");

    rig.ingest(batch);

    assertThat(cells(rig))
        .containsExactly("5, prev null, txid 3", "4, prev null, txid 3", "10, prev null, txid 2");
  }

  private static Rig manIsThreeAfterTwoTxids() {
    Rig rig = Rig.wordCount();
    rig.send("man");
    rig.send("man man");
    return rig;
  }

  private static List<String> cells(Rig rig) {
    return List.of(show(rig.cell("man")), show(rig.cell("dog")), show(rig.cell("apple")));
  }

  private static String show(Cell cell) {
    Object prev = cell.prev() == null ? null : cell.prev().bytes();
    return cell.value().bytes() + ", prev " + prev + ", txid " + cell.txid();
  }
}
