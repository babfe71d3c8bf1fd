package dev.tine.local.internal.cli;

import java.net.URI;
import java.net.URISyntaxException;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Reads the URL of a server. */
final class HttpUrl implements ITypeConverter<URI> {
  @Override
  public URI convert(String text) {
    try {
      URI url = new URI(text.strip());
      if (url.getHost() != null
          && url.getPort() <= 0xffff
          && url.getRawQuery() == null
          && url.getRawFragment() == null
          && String.valueOf(url.getScheme()).matches("https?")) {
        return url;
      }
    } catch (URISyntaxException e) {
      throw notAUrl(text);
    }
    throw notAUrl(text);
  }

  private static TypeConversionException notAUrl(String text) {
    return new TypeConversionException("'" + text + "' is not a URL like http://127.0.0.1:8080");
  }
}
