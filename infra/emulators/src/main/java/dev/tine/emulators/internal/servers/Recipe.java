package dev.tine.emulators.internal.servers;

import java.net.URI;
import java.util.List;

/**
 * How to run one server in its data folder.
 *
 * @param readyText what its output must hold, besides its port being open, before it is ready
 */
record Recipe(String name, List<String> command, int port, String readyText, URI url) {}
