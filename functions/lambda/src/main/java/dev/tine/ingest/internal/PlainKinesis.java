package dev.tine.ingest.internal;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.tine.internal.TineException;
import dev.tine.internal.codec.PlainJson;
import dev.tine.internal.codec.PlainScanner;
import java.io.IOException;
import java.io.PushbackInputStream;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Base64;
import org.jspecify.annotations.Nullable;

/**
 * Reads the usual event of Kinesis, which is {@link PlainJson}, several times as fast as a parser.
 * It refuses nothing: any other event is left to the parser, which says what is wrong with it.
 */
final class PlainKinesis {
  private static final String RECORDS = "{\"Records\":[";
  private static final byte[] START = (RECORDS + "{\"kinesis\":").getBytes(US_ASCII);

  /** How many bytes {@link #isNext} puts back. */
  static final int LOOKAHEAD = START.length;

  private PlainKinesis() {}

  /** Whether an event starts as the usual one does. */
  static boolean isNext(PushbackInputStream event) throws IOException {
    byte[] start = event.readNBytes(LOOKAHEAD);
    event.unread(start);
    return Arrays.equals(start, START);
  }

  /** The batch of an event that starts so, or null if any of it is unusual. */
  static @Nullable SourceBatch read(byte[] event, long now) {
    SourceBatch batch = new SourceBatch(now);
    PlainScanner in = new PlainScanner(event, RECORDS.length());
    SourceRecord record = new SourceRecord();
    try {
      do {
        PlainJson object = in.object();
        record = object == null ? null : recordOf(object, record);
        if (record == null) {
          return null;
        }
        batch.take(record);
      } while (in.skip(','));
    } catch (TineException | IllegalArgumentException unusual) {
      return null;
    }
    return in.skip(']') && in.skip('}') && in.isAtEnd() ? batch : null;
  }

  /** A field that is needed and unusual stays null, for which the batch refuses the record. */
  private static @Nullable SourceRecord recordOf(PlainJson object, SourceRecord before) {
    SourceRecord record = new SourceRecord();
    for (PlainJson field = object.first(); field != null; field = field.next()) {
      if (field.isNamed("kinesis")) {
        readKinesis(field, record);
      } else if (field.isNamed("eventSource")) {
        record.eventSource = field.text(KinesisFormat.EVENT_SOURCE);
      } else if (field.isNamed("eventSourceARN")) {
        record.arn = field.text(before.arn);
      } else if (field.isNamed("eventID")) {
        record.eventId = field.text();
      } else if (!field.isText()
          || field.isNamed("dynamodb")
          || field.isNamed("userIdentity")
          || field.isNamed("attributes")) {
        return null;
      }
    }
    return KinesisFormat.EVENT_SOURCE.equals(record.eventSource) ? record : null;
  }

  private static void readKinesis(PlainJson object, SourceRecord record) {
    for (PlainJson field = object.first(); field != null; field = field.next()) {
      if (field.isNamed("sequenceNumber")) {
        record.sequenceNumber = field.text();
      } else if (field.isNamed("data")) {
        record.data = base64(field.characters());
      } else if (field.isNamed("approximateArrivalTimestamp")) {
        BigDecimal seconds = field.number();
        record.arrived = seconds == null ? null : Math.round(seconds.doubleValue() * 1000);
      }
    }
  }

  /** The parser asks for padding, and the JDK does not. */
  private static byte @Nullable [] base64(@Nullable ByteBuffer text) {
    if (text == null || text.remaining() % 4 != 0) {
      return null;
    }
    ByteBuffer data = Base64.getDecoder().decode(text);
    return data.arrayOffset() == 0 && data.remaining() == data.array().length ? data.array() : null;
  }
}
