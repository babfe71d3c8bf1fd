package dev.tine.lambda.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.amazonaws.services.lambda.runtime.Context;
import com.amazonaws.services.lambda.runtime.RequestStreamHandler;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;

/** A Lambda handler of raw JSON. Whatever goes wrong in it is reported as a function error. */
public abstract class Handler implements RequestStreamHandler {
  /** Returns the JSON that answers an event. */
  protected abstract String handle(InputStream event, Context context);

  @Override
  public final void handleRequest(InputStream event, OutputStream response, Context context)
      throws IOException {
    try {
      response.write(handle(event, context).getBytes(UTF_8));
    } catch (Error e) {
      // Quarkus's poll loop reports exceptions only. An Error would end it without a word, and
      // the invocation would hang until its timeout.
      throw new IllegalStateException("The function failed with " + e, e);
    }
  }
}
