package dev.tine.internal.log;

import dev.tine.internal.runs.FileRef;
import dev.tine.internal.store.ByteReader;
import dev.tine.internal.store.ByteWriter;
import java.util.List;

/**
 * What clean-up has yet to delete.
 *
 * @param retired the runs that were replaced last
 * @param archives files that list the runs which were replaced before those, oldest first
 */
public record Garbage(List<Retired> retired, List<Archive> archives, Fence fence, Sweep sweep) {
  static final Garbage NONE = new Garbage(List.of(), List.of(), new Fence(0, 0, 0), Sweep.NONE);

  /** A run that may be deleted from an epoch millisecond on. */
  public record Retired(String tree, Run run, long until) {
    public static Retired read(ByteReader in) {
      return new Retired(in.text(), Run.read(in), in.number());
    }

    void write(ByteWriter out) {
      run.write(out.text(tree));
      out.number(until);
    }
  }

  /** A file of retired runs, all of which may be deleted from an epoch millisecond on. */
  public record Archive(FileRef file, long until) {}

  /**
   * Tells files that a dead writer has left from those that may still be listed.
   *
   * @param stamp no file with a lower stamp can be committed or installed any more
   * @param next what the stamp will be raised to
   * @param nextAt the epoch millisecond from which it may be, which leaves slow writers some time
   */
  public record Fence(long stamp, long next, long nextAt) {}

  static Garbage read(ByteReader in) {
    return new Garbage(
        in.list(Retired::read),
        in.list(archive -> new Archive(FileRef.read(in), in.number())),
        new Fence(in.number(), in.number(), in.number()),
        Sweep.read(in));
  }

  void write(ByteWriter out) {
    out.list(retired, Retired::write);
    out.list(
        archives,
        (archive, same) -> {
          archive.file().write(out);
          out.number(archive.until());
        });
    sweep.write(out.number(fence.stamp()).number(fence.next()).number(fence.nextAt()));
  }
}
