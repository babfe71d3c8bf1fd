package dev.tine.definition.internal;

import static java.util.stream.Collectors.joining;

import dev.tine.internal.describe.TopologyDescription;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The text of {@link Variables#STORES}. No message here repeats a URL, into which someone may have
 * put a password.
 */
public final class StoreBindings {
  private StoreBindings() {}

  /** Writes the URL of each state. */
  public static String write(Map<String, ?> urls) {
    return urls.entrySet().stream()
        .map(url -> url.getKey() + "=" + url.getValue())
        .collect(joining(" "));
  }

  /**
   * Reads the URL of each state. The word {@code dynamodb} counts as one.
   *
   * @throws IllegalArgumentException if the text has another form, or names a state twice
   */
  public static Map<String, URI> read(String text) {
    Map<String, URI> urls = new LinkedHashMap<>();
    for (String binding : text.isBlank() ? new String[0] : text.strip().split("\\s+", -1)) {
      String[] parts = binding.split("=", 2);
      if (parts.length < 2 || !parts[0].matches("[\\w-]+")) {
        throw new IllegalArgumentException(
            "Stores are given as STATE=URL, with a space between two of them and nowhere else.");
      }
      if (urls.put(parts[0], url(parts[0], parts[1])) != null) {
        throw new IllegalArgumentException("The state '" + parts[0] + "' is given two stores.");
      }
    }
    return urls;
  }

  /** Throws unless the topology has the state. A misspelt one would stay where it is for good. */
  public static void requireState(TopologyDescription topology, String state) {
    List<String> states =
        topology.states().stream().map(TopologyDescription.StateInfo::name).toList();
    if (!states.contains(state)) {
      throw new IllegalArgumentException(
          "A store is given for the state '%s', but the states of %s are: %s."
              .formatted(
                  state, topology.name(), states.isEmpty() ? "none" : String.join(", ", states)));
    }
  }

  /** Reads the URL of one state's store. */
  public static URI url(String state, String text) {
    try {
      return new URI(text);
    } catch (URISyntaxException e) {
      throw new IllegalArgumentException(
          "The URL of the store of '%s' is wrong: %s.".formatted(state, e.getReason()));
    }
  }
}
