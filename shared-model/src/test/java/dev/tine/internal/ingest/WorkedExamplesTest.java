package dev.tine.internal.ingest;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tine.Source;
import dev.tine.Storage;
import dev.tine.rig.Rig;
import java.math.BigDecimal;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** The examples by which Trident's documentation explains its states. The catalog takes txid 1. */
class WorkedExamplesTest {
  @Test
  void anOpaqueCellMovesItsValueToPrevUnderANewTxid() {
    Rig rig = manIsThree();

    rig.send("man man");
    assertThat(show(rig, "man")).isEqualTo("5, prev 3, txid 4");
    rig.send("man man man");
    assertThat(show(rig, "man")).isEqualTo("8, prev 5, txid 5");
  }

  @Test
  void aBatchThatFailsLeavesNoTraceInACellSoItsReplayMayDiffer() {
    Rig rig = manIsThree();
    List<Message> batch = rig.next("man", "man", "man");

    rig.dieBefore(Rig::isCommit, batch.subList(0, 2));
    assertThat(show(rig, "man")).isEqualTo("3, prev 1, txid 3");
    rig.ingest(batch);
    assertThat(show(rig, "man")).isEqualTo("6, prev 3, txid 4");
  }

  @Test
  void aTransactionalCellThatHasTheTxidIsSkipped() {
    Rig rig = new Rig(Rig.wordCount(Source::transactional, Storage.transactional()));
    rig.send("man man man dog dog dog");
    rig.send(String.join(" ", Collections.nCopies(10, "apple")));

    rig.dieBefore(Rig.cellOf("man"), rig.next("dog", "man", "man"));
    assertThat(cells(rig))
        .containsExactly("3, prev null, txid 2", "4, prev null, txid 4", "10, prev null, txid 3");
    assertThat(rig.count("man")).isEqualTo(5);
    rig.checkpoint();
    assertThat(cells(rig))
        .containsExactly("5, prev null, txid 4", "4, prev null, txid 4", "10, prev null, txid 3");
  }

  @Test
  void aNonTransactionalCellHoldsItsValueAlone() {
    Rig rig = new Rig(Rig.wordCount(source -> source, Storage.nonTransactional()));
    rig.send("man");
    rig.send("man");

    assertThat(rig.cell("man").attributes().map()).isEqualTo(Map.of("val", BigDecimal.valueOf(2)));
  }

  private static Rig manIsThree() {
    Rig rig = Rig.wordCount();
    rig.send("man");
    rig.send("man man");
    return rig;
  }

  private static List<String> cells(Rig rig) {
    return List.of(show(rig, "man"), show(rig, "dog"), show(rig, "apple"));
  }

  private static String show(Rig rig, String key) {
    Map<String, Object> cell = rig.cell(key).attributes().map();
    return cell.get("val") + ", prev " + cell.get("prev") + ", txid " + cell.get("tx");
  }
}
