package dev.tine.internal.store;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.zip.DataFormatException;
import java.util.zip.GZIPInputStream;
import java.util.zip.Inflater;
import org.junit.jupiter.api.Test;

class DeflatedTest {
  @Test
  void partsJoinIntoOneGzipMemberWithTheRightChecksum() throws IOException, DataFormatException {
    Random random = new Random(1);
    try (Deflated.Packer packer = new Deflated.Packer()) {
      for (int round = 0; round < 100; round++) {
        List<Deflated> parts = new ArrayList<>();
        ByteArrayOutputStream all = new ByteArrayOutputStream();
        for (int left = random.nextInt(6); left >= 0; left--) {
          byte[] plain = new byte[1 + random.nextInt(1 << random.nextInt(18))];
          int kinds = random.nextBoolean() ? 4 : 256;
          for (int i = 0; i < plain.length; i++) {
            plain[i] = (byte) random.nextInt(kinds);
          }
          Deflated part = packer.pack(plain);
          assertThat(part.plain()).isEqualTo(plain);
          parts.add(part);
          all.write(plain);
        }

        byte[] file = Deflated.gzip(parts).array();

        assertThat(new GZIPInputStream(new ByteArrayInputStream(file)).readAllBytes())
            .isEqualTo(all.toByteArray());
        Inflater firstMember = new Inflater(true);
        firstMember.setInput(file, 10, file.length - 10);
        assertThat(firstMember.inflate(new byte[all.size() + 1])).isEqualTo(all.size());
        assertThat(firstMember.getRemaining()).as("the trailer").isEqualTo(8);
        firstMember.end();
      }
    }
  }
}
