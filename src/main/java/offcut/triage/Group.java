package offcut.triage;

import static java.util.Comparator.comparing;

import com.google.common.base.Ascii;
import com.google.common.collect.Iterables;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import offcut.check.FaultVerdict;
import offcut.lang.LanguageTable;
import offcut.lang.api.Language;
import offcut.lang.api.Likeness;
import offcut.triage.survey.FailingCase;
import org.jspecify.annotations.Nullable;

/**
 * Failures that are taken to have one cause.
 *
 * @param members first the one that is reduced
 * @param result of reducing it, in its folder
 * @param remark why there is none, or what else a reader should know
 * @param verdict on its first member, once that has been tried
 */
public record Group(
    List<FailingCase> members,
    Optional<Reduced> result,
    String remark,
    Optional<FaultVerdict> verdict) {
  Group(List<FailingCase> members, Optional<Reduced> result, String remark) {
    this(members, result, remark, Optional.empty());
  }

  /** A result's files by name, and their output folder. */
  public record Reduced(Path folder, Map<String, String> files, int tokens) {
    Language language() {
      return LanguageTable.forFile(files.keySet().iterator().next());
    }

    Likeness likeness() {
      return language().likeness(String.join("\n", files.values()));
    }
  }

  public FailingCase first() {
    return members.get(0);
  }

  public String shortSignature() {
    return Ascii.truncate(first().signature(), 200, "...");
  }

  Group withRemark(String other) {
    return new Group(members, result, other, verdict);
  }

  /**
   * Groups failures of one kind and signature, the cheapest member first. With {@code
   * onlyIfSpecific}, a failure whose signature does not identify a cause stays alone.
   */
  static List<Group> bySignature(List<FailingCase> failures, boolean onlyIfSpecific) {
    Map<Object, List<FailingCase>> groups = new LinkedHashMap<>();
    for (FailingCase failure : failures) {
      boolean staysAlone = onlyIfSpecific && !failure.isSpecific();
      Object key = staysAlone ? failure : List.of(failure.kind(), failure.signature());
      groups.computeIfAbsent(key, unknown -> new ArrayList<>()).add(failure);
    }
    groups.values().forEach(members -> members.sort(comparing(FailingCase::cost)));
    return groups.values().stream().map(all -> new Group(all, Optional.empty(), "")).toList();
  }

  /** Merges groups whose reduced programs are alike, the smallest result first. */
  static List<Group> byResult(List<Group> singles) {
    Comparator<Group> bySize =
        comparing(group -> group.result.map(Reduced::tokens).orElse(Integer.MAX_VALUE));
    List<Group> groups = new ArrayList<>();
    for (Group single : singles.stream().sorted(bySize).toList()) {
      int like = Iterables.indexOf(groups, single::isLike);
      if (like < 0) {
        groups.add(single);
      } else {
        Group old = groups.get(like);
        var both = Stream.concat(old.members.stream(), single.members.stream()).toList();
        groups.set(like, new Group(both, old.result, old.remark, old.verdict));
      }
    }
    return groups;
  }

  private boolean isLike(@Nullable Group other) {
    return other != null
        && first().kind() == other.first().kind()
        && result.isPresent()
        && other.result.isPresent()
        && result.get().likeness().isLike(other.result.get().likeness());
  }
}
