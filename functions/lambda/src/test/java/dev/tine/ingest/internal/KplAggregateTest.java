package dev.tine.ingest.internal;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import com.google.protobuf.UnknownFieldSet;
import com.google.protobuf.UnknownFieldSet.Field;
import dev.tine.internal.store.Bytes;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The aggregates here are written by protobuf's own encoder. */
class KplAggregateTest {
  @Test
  void anyAggregateGivesItsRecordsInOrder() {
    for (int seed = 0; seed < 500; seed++) {
      Random random = new Random(seed);
      List<Bytes> records = records(random);

      assertThat(KplAggregate.unpack(aggregate(records))).as("seed %d", seed).isEqualTo(records);
    }
  }

  @Test
  void anAggregateWithAnyByteChangedIsOnePlainRecord() {
    for (int seed = 0; seed < 500; seed++) {
      Random random = new Random(seed);
      byte[] damaged = aggregate(records(random));
      damaged[random.nextInt(damaged.length)] ^= (byte) (1 + random.nextInt(255));

      assertThat(KplAggregate.unpack(damaged))
          .as("seed %d", seed)
          .containsExactly(new Bytes(damaged));
    }
  }

  @Test
  void nonsenseUnderARightDigestNeverThrowsOrGrows() {
    for (int seed = 0; seed < 5000; seed++) {
      Random random = new Random(seed);
      byte[] message = message(List.of(Bytes.of("one"), Bytes.of("two")));
      for (int changes = 1 + random.nextInt(8); changes > 0; changes--) {
        message[random.nextInt(message.length)] = (byte) random.nextInt(256);
      }
      byte[] data = framed(message);

      assertThat(KplAggregate.unpack(data).stream().mapToInt(Bytes::size).sum())
          .as("seed %d", seed)
          .isLessThanOrEqualTo(data.length);
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "", // no message
        "1a05", // a record cut short
        "1a020800", // a record with no data
        "1affffffffffffffffff01", // a negative length
        "08ffffffffffffffffffff01", // a varint past 64 bits
        "1b" // a group
      })
  void aMessageThatIsNoAggregateIsOnePlainRecord(String hex) {
    byte[] data = framed(HexFormat.of().parseHex(hex));

    assertThat(KplAggregate.unpack(data)).containsExactly(new Bytes(data));
  }

  private static List<Bytes> records(Random random) {
    List<Bytes> records = new ArrayList<>();
    for (int left = 1 + random.nextInt(6); left > 0; left--) {
      byte[] data = new byte[random.nextInt(1 << random.nextInt(16))];
      random.nextBytes(data);
      records.add(new Bytes(data));
    }
    return records;
  }

  static byte[] aggregate(List<Bytes> records) {
    return framed(message(records));
  }

  /** With key tables, tags, and fields that a later version of the format might add. */
  private static byte[] message(List<Bytes> records) {
    UnknownFieldSet.Builder aggregate = UnknownFieldSet.newBuilder();
    aggregate.mergeField(1, bytes(Bytes.of("partition key").array()));
    aggregate.mergeField(2, bytes(Bytes.of("170141183460469231731687303715884105728").array()));
    for (Bytes record : records) {
      UnknownFieldSet fields =
          UnknownFieldSet.newBuilder()
              .addField(1, Field.newBuilder().addVarint(0).build())
              .addField(3, bytes(record.array()))
              .addField(4, bytes(new byte[] {0x0A, 1, 't'}))
              .addField(99, Field.newBuilder().addVarint(-1).addFixed32(3).addFixed64(3).build())
              .build();
      aggregate.mergeField(3, bytes(fields.toByteArray()));
    }
    return aggregate.build().toByteArray();
  }

  private static Field bytes(byte[] value) {
    return Field.newBuilder().addLengthDelimited(ByteString.copyFrom(value)).build();
  }

  private static byte[] framed(byte[] message) {
    try {
      return ByteBuffer.allocate(message.length + 20)
          .putInt(0xF3899AC2)
          .put(message)
          .put(MessageDigest.getInstance("MD5").digest(message))
          .array();
    } catch (NoSuchAlgorithmException e) {
      throw new AssertionError(e);
    }
  }
}
