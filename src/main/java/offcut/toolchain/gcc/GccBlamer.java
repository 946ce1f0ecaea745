package offcut.toolchain.gcc;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static java.util.Comparator.comparing;

import com.google.common.base.Ascii;
import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import com.google.common.collect.Streams;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import offcut.core.Text;
import offcut.toolchain.blame.Blame;
import offcut.toolchain.blame.Blamer;
import offcut.toolchain.blame.Trials;
import offcut.toolchain.command.Command;
import offcut.toolchain.message.Signature;

/**
 * Reads GCC's running pass from its message, and bisects with {@code -fno-} flags and {@code
 * -fdisable-}.
 */
public final class GccBlamer implements Blamer {
  private static final Pattern DURING = Pattern.compile("(?m)^during (\\w+) pass: (\\S+)");
  private static final Pattern DUMP =
      Pattern.compile(
          "(?m)\\.(\\d{3})([tir])\\.(?!statistics|profile-report|debug|earlydebug|cgraph|type-inh|ipa-clones)(\\S+)$");
  private static final Pattern ENABLED =
      Pattern.compile("(?m)^ +-f(?!no-)([\\w-]+)\\s+\\[enabled]");
  private static final Pattern ON = Pattern.compile("(?m)^ +((?:tree|rtl|ipa)-[\\w-]+) *: +ON");
  private static final Pattern TIMED =
      Pattern.compile("(?m)^ (\\w.*?) *: +[\\d.]+ \\( *(\\d+)%\\)");
  private static final int LEAST_SHARE = 25;
  private static final int PASSES_AT_ONCE = 40;
  private static final List<String> ALL_DUMPS =
      List.of("-fdump-tree-all", "-fdump-ipa-all", "-fdump-rtl-all");

  /** The passes between the front end and the optimiser. */
  private static final Pattern LOWERS =
      Pattern.compile("tree-(original|nested|gimple|omplower|ompexp)");

  /** Prints the dump of pass $1, or with $2 = head, that of the pass before it. */
  private static final String PICK_DUMP =
      "name=$1 end=$2; shift 2; \"$@\" >/dev/null 2>&1; cat \"$(ls | grep '\\.[0-9][0-9][0-9][tir]\\.' | grep -B1 \"\\.$name\\$\" | $end -n 1)\" >dump";

  @Override
  public Blame ofCompile(Trials trials) throws InterruptedException {
    boolean onDevice = trials.output().contains("mkoffload");
    Optional<String> named =
        Text.find(DURING, trials.output())
            .map(
                found ->
                    Ascii.toLowerCase(found.group(1)).replace("gimple", "tree")
                        + "-"
                        + found.group(2));
    if (named.isPresent()) {
      return LOWERS.matcher(named.get()).matches()
          ? Blame.of(onDevice, Blame.Stage.LOWERING, named.get())
          : of(onDevice, named.get());
    }
    // No pass was running, so it is before the first, or in the writing of the output.
    String last = onDevice ? "" : lastDumped(trials);
    boolean isEarly = !onDevice && (last.isEmpty() || LOWERS.matcher(last).matches());
    if (!isEarly) {
      return Blame.of(onDevice, Blame.Stage.BACK_END, "");
    }
    return trials.compile(List.of("-fsyntax-only")).succeeded()
        ? Blame.of(false, Blame.Stage.LOWERING, last.startsWith("tree-omp") ? "" : "gimplifier")
        : Blame.of(false, Blame.Stage.FRONT_END, "");
  }

  /** The phases of -ftime-report are sums of its other rows. */
  @Override
  public Optional<Blame> ofGap(Trials trials, Signature.Gap gap, Command reference)
      throws InterruptedException {
    if (!gap.measure().equals("time")) {
      return Optional.empty();
    }
    return TIMED
        .matcher(trials.listing(List.of("-ftime-report")))
        .results()
        .filter(
            row ->
                Integer.parseInt(row.group(2)) >= LEAST_SHARE
                    && !row.group(1).matches("phase .*|callgraph (functions|ipa).*"))
        .max(comparing(row -> Integer.parseInt(row.group(2))))
        .map(row -> Blame.of(false, stageOfTimer(row.group(1)), row.group(1)));
  }

  private static Blame.Stage stageOfTimer(String timer) {
    if (timer.matches(
        "(parser|template|constant expr|overload|name lookup|lexical|preprocess).*")) {
      return Blame.Stage.FRONT_END;
    }
    return timer.matches(
            "(tree|ipa|dominator|alias stmt|backwards|complete unroll|inline|integration).*")
        ? Blame.Stage.OPTIMISER
        : Blame.Stage.BACK_END;
  }

  private static Blame of(boolean onDevice, String pass) {
    String name =
        pass.matches("tree-(vect|slp\\d*)")
            ? pass + " (the " + (pass.endsWith("vect") ? "loop" : "SLP") + " vectoriser)"
            : pass;
    return Blame.of(
        onDevice, pass.startsWith("rtl") ? Blame.Stage.BACK_END : Blame.Stage.OPTIMISER, name);
  }

  /** The last dump shows how far the compile got. Some are opened at the start, and stay empty. */
  private static String lastDumped(Trials trials) throws InterruptedException {
    String listing = "\"$@\" >/dev/null 2>&1; find . -type f -size +0";
    List<String> line = new ArrayList<>(List.of("sh", "-c", listing, "sh"));
    line.addAll(trials.command().plus(ALL_DUMPS).arguments());
    return DUMP.matcher(trials.run(List.of(line), Optional.empty()).output())
        .results()
        .max(comparing(found -> found.group(1)))
        .map(
            found ->
                Map.of("t", "tree-", "i", "ipa-", "r", "rtl-").get(found.group(2)) + found.group(3))
        .orElse("");
  }

  @Override
  public Optional<Blame> bisect(Trials trials) throws InterruptedException {
    if (trials.command().level().equals("-O0")) {
      return Optional.empty();
    }
    Set<String> optional =
        Sets.difference(
            listed(ENABLED, trials, List.of("-Q", "--help=optimizers")),
            listed(ENABLED, trials, List.of("-O0", "-Q", "--help=optimizers")));
    for (String prefix : trials.runsOnDevice() ? List.of("-foffload-options=", "") : List.of("")) {
      List<String> flags =
          eachFixing(
              optional.stream().map(name -> prefix + "-fno-" + name).toList(),
              Integer.MAX_VALUE,
              trials);
      Optional<String> pass =
          prefix.isEmpty() || !flags.isEmpty()
              ? lastNeededPass(flags, prefix, trials)
              : Optional.empty();
      if (pass.isPresent() || !flags.isEmpty()) {
        List<List<String>> fixing =
            byNarrowness(flags, pass, prefix, trials).stream().map(List::of).toList();
        return Optional.of(
            of(trials.runsOnDevice(), pass.orElse(""))
                .found(
                    fixing,
                    pass.isPresent() && prefix.isEmpty() ? dumps(pass.get(), trials) : Map.of()));
      }
    }
    return Optional.empty();
  }

  /** Those of the flags that fix it alone, by halving each group that does. */
  private static List<String> eachFixing(List<String> flags, int groupSize, Trials trials)
      throws InterruptedException {
    List<String> found = new ArrayList<>();
    for (List<List<String>> groups =
            Lists.partition(flags, Math.max(1, Math.min(groupSize, flags.size())));
        !groups.isEmpty(); ) {
      List<Boolean> passes = trials.passWithEach(groups);
      List<List<String>> halves = new ArrayList<>();
      for (int i = 0; i < groups.size(); i++) {
        List<String> group = passes.get(i) ? groups.get(i) : List.of();
        if (group.size() <= 1) {
          found.addAll(group);
        } else {
          halves.addAll(Lists.partition(group, (group.size() + 1) / 2));
        }
      }
      groups = halves;
    }
    return found;
  }

  /**
   * Of the passes that those flags turn off, or with no flag of all optional ones, the last that
   * the failure needs.
   */
  private static Optional<String> lastNeededPass(List<String> flags, String prefix, Trials trials)
      throws InterruptedException {
    if (flags.isEmpty()) {
      // Too many passes off at once make the compiler itself fail.
      List<String> all =
          trials.passesWith(List.of("-O0"))
              ? turnedOff(List.of("-O0"), prefix, trials).stream()
                  .filter(pass -> !pass.startsWith("rtl"))
                  .map("-fdisable-"::concat)
                  .toList()
              : List.of();
      return Streams.findLast(eachFixing(all, PASSES_AT_ONCE, trials).stream())
          .map(flag -> flag.substring("-fdisable-".length()));
    }
    List<String> candidates = Lists.reverse(List.copyOf(turnedOff(flags, prefix, trials)));
    for (List<String> group : Lists.partition(candidates, 8)) {
      int first =
          trials
              .passWithEach(
                  group.stream().map(pass -> List.of(prefix + "-fdisable-" + pass)).toList())
              .indexOf(true);
      if (first >= 0) {
        return Optional.of(group.get(first));
      }
    }
    return Optional.empty();
  }

  /** Those that turn the pass itself off come first. */
  private static List<String> byNarrowness(
      List<String> flags, Optional<String> pass, String prefix, Trials trials)
      throws InterruptedException {
    List<String> sorted = new ArrayList<>();
    for (String flag : flags) {
      sorted.add(
          pass.isPresent() && turnedOff(List.of(flag), prefix, trials).contains(pass.get())
              ? 0
              : sorted.size(),
          flag);
    }
    return sorted;
  }

  /** The device's compiler is taken to have the host's passes. */
  private static Set<String> turnedOff(List<String> flags, String prefix, Trials trials)
      throws InterruptedException {
    List<String> plain =
        Stream.concat(
                flags.stream()
                    .map(flag -> flag.substring(flag.startsWith(prefix) ? prefix.length() : 0)),
                Stream.of("-fdump-passes"))
            .toList();
    return Sets.difference(listed(ON, trials, List.of("-fdump-passes")), listed(ON, trials, plain));
  }

  private static Set<String> listed(Pattern item, Trials trials, List<String> flags)
      throws InterruptedException {
    return item.matcher(trials.compile(flags).output())
        .results()
        .map(found -> found.group(1))
        .collect(toImmutableSet());
  }

  private static Map<String, String> dumps(String pass, Trials trials) throws InterruptedException {
    Map<String, String> dumps = new TreeMap<>();
    for (String end : List.of("head", "tail")) {
      List<String> line =
          new ArrayList<>(
              List.of("sh", "-c", PICK_DUMP, "sh", pass.replaceFirst("\\w+-", ""), end));
      line.addAll(trials.command().plus(ALL_DUMPS).arguments());
      trials
          .run(List.of(line), Optional.of("dump"))
          .file()
          .filter(text -> !text.isEmpty())
          .ifPresent(text -> dumps.put(end.equals("head") ? "before.txt" : "after.txt", text));
    }
    return dumps;
  }
}
