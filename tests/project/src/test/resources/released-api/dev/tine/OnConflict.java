package dev.tine;

public enum OnConflict {
  DEAD_LETTER, KEEP_FIRST;
}
