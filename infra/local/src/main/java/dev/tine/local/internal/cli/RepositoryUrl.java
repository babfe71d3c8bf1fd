package dev.tine.local.internal.cli;

import java.net.URI;
import java.net.URISyntaxException;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Reads the URL of a Maven repository. */
final class RepositoryUrl implements ITypeConverter<URI> {
  @Override
  public URI convert(String text) {
    URI url;
    try {
      url = new URI(text.strip());
    } catch (URISyntaxException e) {
      throw notAUrl();
    }
    if (!url.isAbsolute() || url.isOpaque()) {
      throw notAUrl();
    }
    if (String.valueOf(url.getRawAuthority()).contains("@")) {
      throw new TypeConversionException(
          "put the credentials in a <server> of Maven's settings.xml, and not in the URL");
    }
    return url;
  }

  /** It does not repeat the text, which may hold a password. */
  private static TypeConversionException notAUrl() {
    return new TypeConversionException(
        "it is not a URL like https://maven.example.com/releases or file:///srv/maven");
  }
}
