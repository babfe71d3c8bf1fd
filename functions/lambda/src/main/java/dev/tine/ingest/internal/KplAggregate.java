package dev.tine.ingest.internal;

import dev.tine.internal.store.Bytes;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Unpacks the records that the Kinesis Producer Library packs into one: four magic bytes, a
 * protobuf message, and the MD5 of that message.
 */
final class KplAggregate {
  private static final byte[] MAGIC = {(byte) 0xF3, (byte) 0x89, (byte) 0x9A, (byte) 0xC2};
  private static final int DIGEST_BYTES = 16;

  /** The number both of the aggregate's field of records and of a record's field of data. */
  private static final int PAYLOAD_FIELD = 3;

  private static final int VARINT = 0;
  private static final int FIXED_64 = 1;
  private static final int LENGTH_DELIMITED = 2;
  private static final int FIXED_32 = 5;

  private KplAggregate() {}

  /**
   * The records inside an aggregate. Anything else, such as one with a wrong digest, is one plain
   * record, as it is to the Kinesis Client Library.
   */
  static List<Bytes> unpack(byte[] data) {
    int end = data.length - DIGEST_BYTES;
    if (end <= MAGIC.length
        || !Arrays.equals(data, 0, MAGIC.length, MAGIC, 0, MAGIC.length)
        || !Arrays.equals(md5(data, end), 0, DIGEST_BYTES, data, end, data.length)) {
      return List.of(new Bytes(data));
    }
    try {
      List<Bytes> records = new ArrayList<>();
      for (ByteBuffer record : payloads(ByteBuffer.wrap(data, MAGIC.length, end - MAGIC.length))) {
        List<ByteBuffer> values = payloads(record);
        require(!values.isEmpty());
        // Of a field that is given twice, protobuf keeps the last.
        ByteBuffer value = values.get(values.size() - 1);
        byte[] bytes = new byte[value.remaining()];
        value.get(bytes);
        records.add(new Bytes(bytes));
      }
      return records;
    } catch (IllegalArgumentException notProtobuf) {
      return List.of(new Bytes(data));
    }
  }

  /** The values of a message's payload field, whatever other fields stand between them. */
  private static List<ByteBuffer> payloads(ByteBuffer message) {
    List<ByteBuffer> payloads = new ArrayList<>();
    while (message.hasRemaining()) {
      long tag = varint(message);
      switch ((int) (tag & 7)) {
        case VARINT -> varint(message);
        case FIXED_64 -> take(message, Long.BYTES);
        case FIXED_32 -> take(message, Integer.BYTES);
        case LENGTH_DELIMITED -> {
          ByteBuffer value = take(message, varint(message));
          if (tag >>> 3 == PAYLOAD_FIELD) {
            payloads.add(value);
          }
        }
        default -> require(false);
      }
    }
    return payloads;
  }

  private static long varint(ByteBuffer message) {
    long value = 0;
    for (int shift = 0; ; shift += 7) {
      require(shift < Long.SIZE && message.hasRemaining());
      byte next = message.get();
      value |= (long) (next & 0x7F) << shift;
      if (next >= 0) {
        return value;
      }
    }
  }

  private static ByteBuffer take(ByteBuffer message, long length) {
    require(length >= 0 && length <= message.remaining());
    ByteBuffer value = message.slice(message.position(), (int) length);
    message.position(message.position() + (int) length);
    return value;
  }

  private static void require(boolean wellFormed) {
    if (!wellFormed) {
      throw new IllegalArgumentException("Not an aggregate.");
    }
  }

  private static byte[] md5(byte[] data, int end) {
    try {
      MessageDigest md5 = MessageDigest.getInstance("MD5");
      md5.update(data, MAGIC.length, end - MAGIC.length);
      return md5.digest();
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("This Java platform has no MD5.", e);
    }
  }
}
