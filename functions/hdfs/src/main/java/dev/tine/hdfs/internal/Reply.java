package dev.tine.hdfs.internal;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.tine.internal.store.Bytes;
import java.io.IOException;

/**
 * What a name node or a data node answered.
 *
 * @param location where it redirects to, or the empty text
 */
record Reply(int status, String location, Bytes body) {
  private static final ObjectMapper JSON = new ObjectMapper();

  /** Whether HDFS itself says that the path does not exist, as a proxy's 404 would not. */
  boolean isAbsent() {
    return status == 404 && "FileNotFoundException".equals(error().path("exception").asText());
  }

  /** Whether it is an error, other than that the path does not exist. */
  boolean isFailure() {
    return status >= 400 && !isAbsent();
  }

  /** Whether the name node is a standby, which did nothing. */
  boolean isStandby() {
    return status >= 400 && "StandbyException".equals(error().path("exception").asText());
  }

  /** Returns this reply if it has the status, and otherwise throws the server's reason. */
  Reply expect(int expected) throws IOException {
    if (status != expected) {
      throw failure();
    }
    return this;
  }

  IOException failure() {
    String reason = error().path("message").asText().lines().findFirst().orElse("");
    return new IOException(
        "The server answered with the status %d. %s".formatted(status, reason).strip());
  }

  /** Returns one field of a successful reply. */
  JsonNode field(String pointer) throws IOException {
    JsonNode field = JSON.readTree(expect(200).body().array()).at(pointer);
    if (field.isMissingNode()) {
      throw new IOException("The server's reply has no " + pointer + ". Is it a name node?");
    }
    return field;
  }

  private JsonNode error() {
    try {
      return JSON.readTree(body.array()).path("RemoteException");
    } catch (IOException notJson) {
      return MissingNode.getInstance();
    }
  }
}
