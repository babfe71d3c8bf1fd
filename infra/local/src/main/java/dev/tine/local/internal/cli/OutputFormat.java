package dev.tine.local.internal.cli;

/** How a command prints rows. */
enum OutputFormat {
  CSV,
  JSONL
}
