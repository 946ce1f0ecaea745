package offcut.exec.local;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.hash.HashCode;
import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import offcut.exec.Folders;
import offcut.exec.HiddenFolder;
import offcut.exec.Outcome;
import offcut.exec.ParallelExecutor.Task;
import offcut.exec.Request;
import offcut.exec.Step;

/**
 * Remembers what programs did, by their code. Many edits, such as dropping an unused declaration,
 * leave the compiler's output as it was, and a run on a GPU or up to a time limit is expensive.
 */
final class OutcomeCache {
  private static final int MOST_BYTES = 16 << 20;
  private static final int ELF_MAGIC = 0x464c457f;
  private static final int SECTION_HEADER_BYTES = 64;
  private static final int SHT_NOTE = 7;
  private static final int SHT_NOBITS = 8;
  private static final long SHF_ALLOC = 2;

  private record Key(
      List<String> arguments,
      Map<String, String> environment,
      Optional<HiddenFolder> hidden,
      HashCode code) {}

  private final Cache<Key, Outcome> outcomes =
      CacheBuilder.newBuilder()
          .maximumWeight(MOST_BYTES)
          .weigher((Key key, Outcome outcome) -> 1000 + outcome.output().length())
          .build();

  /** The outcome of a program in a folder that its request's earlier steps have built it in. */
  Outcome run(Step step, Request request, Path folder, Task<Step, Outcome> runner)
      throws IOException, InterruptedException {
    Optional<Key> key =
        codeIn(folder, request)
            .map(code -> new Key(step.arguments(), step.environment(), request.hidden(), code));
    Outcome outcome = key.map(outcomes::getIfPresent).orElse(null);
    if (outcome == null) {
      outcome = runner.on(step);
      if (key.isPresent() && outcome.ending() != Outcome.Ending.TIMEOUT) {
        outcomes.put(key.get(), outcome);
      }
    }
    return outcome;
  }

  /** Nothing unless all that was built are 64-bit ELF files. */
  private static Optional<HashCode> codeIn(Path folder, Request request) throws IOException {
    List<Path> built = new ArrayList<>(Folders.filesUnder(folder));
    built.removeIf(
        file ->
            Stream.concat(request.files().keySet().stream(), request.copies().keySet().stream())
                .anyMatch(name -> file.startsWith(folder.resolve(name))));
    Hasher hasher = Hashing.sha256().newHasher();
    for (Path file : built) {
      if (!hashSections(Files.readAllBytes(file), hasher)) {
        return Optional.empty();
      }
    }
    return built.isEmpty() ? Optional.empty() : Optional.of(hasher.hash());
  }

  /** Only those that are loaded. The symbols and the build's ID hold temporary names. */
  private static boolean hashSections(byte[] file, Hasher hasher) {
    ByteBuffer elf = ByteBuffer.wrap(file).order(ByteOrder.LITTLE_ENDIAN);
    try {
      if (elf.getInt(0) != ELF_MAGIC || elf.get(4) != 2 || elf.getShort(0x3c) <= 0) {
        return false;
      }
      for (int i = 0; i < elf.getShort(0x3c); i++) {
        int header = (int) elf.getLong(0x28) + i * SECTION_HEADER_BYTES;
        int type = elf.getInt(header + 4);
        long size = elf.getLong(header + 32);
        if ((elf.getLong(header + 8) & SHF_ALLOC) != 0 && type != SHT_NOTE) {
          hasher
              .putLong(size)
              .putBytes(file, (int) elf.getLong(header + 24), type == SHT_NOBITS ? 0 : (int) size);
        }
      }
      return true;
    } catch (IndexOutOfBoundsException truncated) {
      return false;
    }
  }
}
