package dev.tine.internal.log;

import dev.tine.internal.runs.FileRef;
import dev.tine.internal.runs.SortedFileWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * The files of a large run lie under a tree of lists, so that the manifest does not grow with the
 * data. A list is a file too, and its stamp is no lower than any under it.
 */
record FileLists(Log log, Snapshot snapshot, String tree) {
  /** A file of rows, and the lists that lead down to it. */
  record Path(List<FileRef> lists, FileRef file) {
    /** The file that its run names. */
    FileRef top() {
      return lists.isEmpty() ? file : lists.get(0);
    }

    private Path under(FileRef list) {
      return new Path(Stream.concat(Stream.of(list), lists.stream()).toList(), file);
    }
  }

  /** The first file of rows that passes a test, if the lists above it do too. */
  Optional<Path> find(List<FileRef> files, Predicate<FileRef> test) {
    for (FileRef file : files) {
      if (test.test(file)) {
        Optional<Path> found =
            file.isList()
                ? find(in(file), test).map(path -> path.under(file))
                : Optional.of(new Path(List.of(), file));
        if (found.isPresent()) {
          return found;
        }
      }
    }
    return Optional.empty();
  }

  /**
   * Puts each full set of files of one height, at the end of a merge's output, under a list.
   *
   * @param stored takes the lists that are new, here and below
   */
  List<FileRef> gather(List<FileRef> output, List<FileRef> stored) {
    List<FileRef> files = new ArrayList<>(output);
    int most = log.tuning.listedFiles();
    while (files.size() >= most) {
      List<FileRef> last = files.subList(files.size() - most, files.size());
      if (last.get(0).shape().height() != last.get(most - 1).shape().height()) {
        break;
      }
      List<FileRef> list = store(last, stored);
      last.clear();
      files.addAll(list);
    }
    return files;
  }

  /** What takes the place of a path's top, if some files take that of its file. */
  List<FileRef> replace(Path path, List<FileRef> files, List<FileRef> stored) {
    List<FileRef> replacement = files;
    FileRef old = path.file();
    for (int i = path.lists().size() - 1; i >= 0; old = path.lists().get(i--)) {
      replacement = store(with(in(path.lists().get(i)), old, replacement), stored);
    }
    return replacement;
  }

  static List<FileRef> with(List<FileRef> files, FileRef old, List<FileRef> replacement) {
    return files.stream()
        .flatMap(file -> file.equals(old) ? replacement.stream() : Stream.of(file))
        .toList();
  }

  /** Stores a list of some files, if there are several, and returns what stands for them. */
  List<FileRef> store(List<FileRef> files, List<FileRef> stored) {
    if (files.size() < 2) {
      return List.copyOf(files);
    }
    SortedFileWriter.Sealed list = SortedFileWriter.list(files);
    long stamp = files.stream().mapToLong(FileRef::stamp).reduce(snapshot.txid(), Math::max);
    FileRef ref = log.files.name(stamp, list);
    snapshot.shelf(tree).put(ref, list.bytes());
    stored.add(ref);
    return List.of(ref);
  }

  private List<FileRef> in(FileRef list) {
    return snapshot.shelf(tree).open(list).files();
  }
}
