package offcut.triage;

import static java.util.Comparator.comparing;
import static java.util.Comparator.comparingInt;

import com.google.common.collect.Iterables;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Failures that are taken to have one cause.
 *
 * @param members first the one that is reduced
 * @param result of reducing it, in its folder
 * @param remark why there is none, or what else a reader should know
 */
public record Group(List<Casualty> members, Optional<Reduced> result, String remark) {
  /** A result's files by name, and their output folder. */
  public record Reduced(Path folder, Map<String, String> files, int tokens) {
    String text() {
      return String.join("\n", files.values());
    }
  }

  public Casualty first() {
    return members.get(0);
  }

  /** Takes together what has one telling signature, the cheapest member first. */
  static List<Group> bySignature(List<Casualty> casualties, boolean onlyTelling) {
    Map<Object, List<Casualty>> groups = new LinkedHashMap<>();
    for (Casualty casualty : casualties) {
      Object key =
          casualty.isTelling() || !onlyTelling
              ? List.of(casualty.kind(), casualty.signature())
              : casualty;
      groups.computeIfAbsent(key, unknown -> new ArrayList<>()).add(casualty);
    }
    return groups.values().stream()
        .map(
            members ->
                new Group(
                    members.stream().sorted(comparing(Casualty::cost)).toList(),
                    Optional.empty(),
                    ""))
        .toList();
  }

  /** Takes together what has reduced to much the same, the smallest result first. */
  static List<Group> byResult(List<Group> singles) {
    List<Group> groups = new ArrayList<>();
    for (Group single :
        singles.stream()
            .sorted(
                comparingInt(group -> group.result.map(Reduced::tokens).orElse(Integer.MAX_VALUE)))
            .toList()) {
      int like = Iterables.indexOf(groups, single::isLike);
      if (like < 0) {
        groups.add(single);
      } else {
        Group old = groups.get(like);
        groups.set(
            like,
            new Group(
                Stream.concat(old.members.stream(), single.members.stream()).toList(),
                old.result,
                old.remark));
      }
    }
    return groups;
  }

  private boolean isLike(@Nullable Group other) {
    return other != null
        && first().kind() == other.first().kind()
        && result.isPresent()
        && other.result.isPresent()
        && Likeness.of(result.get().text()).isLike(Likeness.of(other.result.get().text()));
  }
}
