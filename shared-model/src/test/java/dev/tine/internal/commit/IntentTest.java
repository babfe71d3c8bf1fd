package dev.tine.internal.commit;

import static dev.tine.rig.Rig.assertStops;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tine.internal.TineException.Kind;
import dev.tine.internal.state.Guarantee;
import dev.tine.internal.store.ByteWriter;
import dev.tine.internal.store.Bytes;
import dev.tine.internal.store.Cell;
import dev.tine.internal.store.Head;
import dev.tine.internal.store.Item;
import dev.tine.internal.store.ItemKey;
import dev.tine.internal.store.Table;
import dev.tine.rig.Seeded;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class IntentTest {
  private final Seeded any = new Seeded(3);

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void anIntentListsAllThatItsRecoveryMustWrite(boolean sealable) {
    for (int round = 0; round < 1_000; round++) {
      List<Change> changes = new ArrayList<>();
      List<Change> listed = new ArrayList<>();
      Map<ItemKey, Long> receipts = new LinkedHashMap<>();
      for (int left = any.under(8); left > 0; left--) {
        Cell cell = Cell.absent(any.key(Table.STATE));
        Guarantee kind = List.of(Guarantee.values()).get(any.under(3));
        Change change = new Change(cell, kind, any.value(), any.number());
        changes.add(change);
        if (sealable) {
          listed.add(change);
        } else if (kind == Guarantee.OPAQUE) {
          listed.add(new Change(cell, kind, null, Item.NEVER));
        }
        if (any.coin()) {
          receipts.put(any.key(Table.RECEIPTS), any.number());
        }
      }

      Head.Totals totals = new Head.Totals(any.number(), any.number(), any.number());

      assertThat(Intent.decode(new Intent(sealable, changes, receipts, totals).encode()))
          .isEqualTo(new Intent(sealable, listed, receipts, totals));
    }
  }

  @Test
  void aFormFromALaterReleaseIsRefusedAndNotMisread() {
    Bytes later =
        new Bytes(new ByteWriter().number(7).number(0).number(0).number(0).number(0).toByteArray());
    assertStops(() -> Intent.decode(later), Kind.CONFLICT, "form 7", "Upgrade Tine");
  }
}
