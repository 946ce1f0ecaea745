package offcut.experiment.advice;

import com.google.common.collect.Lists;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import offcut.core.Markdown;
import offcut.core.Text;
import offcut.experiment.FlagDifference;
import offcut.experiment.VariantRunner;
import offcut.experiment.WorkaroundList.Breadth;
import offcut.oracle.InterestingnessTest;
import offcut.toolchain.Compiler;
import offcut.toolchain.Variant;
import offcut.toolchain.command.Command;
import offcut.toolchain.command.Flag;
import offcut.toolchain.command.Role;
import offcut.toolchain.command.Targets;
import offcut.toolchain.family.UsualFlags;

/** The workarounds that change the user's flags, and that need no reduced case to suggest them. */
record FlagChanges(WorkaroundTester tester, Compiler compiler) {
  private static final Pattern SIZE = Pattern.compile("(\\w+=)([1-9]\\d{0,8})");

  /** A smaller number is more often a choice than a size. */
  private static final int LEAST_SIZE = 8;

  /** What the failure's own message points to, such as the library of a missing symbol. */
  void trySuggested() throws InterruptedException {
    String message = tester.original().test().signature();
    for (List<String> flags : compiler.family().variants().suggestedBy(message, tester.command())) {
      if (tester.tryAdding(flags)) {
        return;
      }
    }
  }

  /** Most flags have no part in a failure, which one build without all of a kind shows. */
  void tryDropping() throws InterruptedException {
    List<Flag> flags = tester.command().flags().stream().distinct().toList();
    tryDropping(flags.stream().filter(FlagChanges::isOptional).toList());
    for (Flag directives : flags.stream().filter(it -> it.is(Role.OPENMP, Role.OPENACC)).toList()) {
      tryDropping(List.of(directives));
      // clang refuses some of its flags for offload without the directives.
      Command alone = tester.command().dropping(directives::equals);
      if (alone.has(Role.OFFLOAD)
          && !tester.original().workarounds().hasFound(leavingOut(directives))) {
        tester.tryTest(
            leavingOut(directives) + " and the flags for offload",
            WorkaroundTester.caveatOf(List.of(directives)),
            Breadth.ALL_DIRECTIVES,
            tester.original().test().compiling(alone.without(Role.OFFLOAD)));
      }
    }
  }

  /**
   * A build without a macro seldom compiles, so each is tried alone, and these come last. A number
   * is often a size that has outgrown one of the device's limits, so it is also halved.
   */
  void tryMacros() throws InterruptedException {
    for (Flag macro :
        tester.command().flags().stream().filter(it -> it.is(Role.MACRO)).distinct().toList()) {
      tryDropping(List.of(macro));
      Matcher size = SIZE.matcher(macro.value());
      if (size.matches() && Integer.parseInt(size.group(2)) >= LEAST_SIZE) {
        Flag half = macro.withValue(size.group(1) + Integer.parseInt(size.group(2)) / 2);
        tester.tryTest(
            "Put " + Markdown.cell(half.text()) + " in the place of " + Markdown.cell(macro.text()),
            WorkaroundTester.MAY_CHANGE_MEANING,
            Breadth.ONE_FLAG,
            tester
                .original()
                .test()
                .compiling(tester.command().changing(it -> it.equals(macro) ? half : it)));
      }
    }
  }

  private void tryDropping(List<Flag> flags) throws InterruptedException {
    Command without = tester.command().dropping(flags::contains);
    if (flags.size() == 1) {
      tester.tryTest(
          leavingOut(flags.get(0)),
          WorkaroundTester.caveatOf(flags),
          flags.get(0).is(Role.OPENMP, Role.OPENACC) ? Breadth.ALL_DIRECTIVES : Breadth.ONE_FLAG,
          tester.original().test().compiling(without));
    } else if (!flags.isEmpty() && tester.passesWith(without)) {
      tryDropping(flags.subList(0, flags.size() / 2));
      tryDropping(flags.subList(flags.size() / 2, flags.size()));
    }
  }

  private static String leavingOut(Flag flag) {
    return "Leave out " + Markdown.cell(flag.text());
  }

  /** Whether a build without a flag still makes the same kind of file from the same code. */
  private static boolean isOptional(Flag flag) {
    return flag.is(Role.WARNINGS_AS_ERRORS, Role.PEDANTIC)
        || (!flag.isInput()
            && !flag.isSetting()
            && !flag.is(
                Role.ACTION,
                Role.OUTPUT,
                Role.LANGUAGE,
                Role.SOURCE_FORM,
                Role.LINE_LENGTH,
                Role.STANDARD,
                Role.LEVEL,
                Role.PREPROCESSOR,
                Role.FOR_THE_BUILD,
                Role.WARNING,
                Role.LIBRARY,
                Role.LIBRARY_FOLDER,
                Role.OPENMP,
                Role.OPENACC,
                Role.OFFLOAD,
                Role.OTHER_MODEL,
                Role.TARGET,
                Role.DEVICE_ONLY,
                Role.DEVICE_LINK,
                Role.NO_DEVICE_HEADERS,
                Role.NO_DEVICE_LIBRARY,
                Role.TOOLKIT)
            && !Targets.namesGpu(flag));
  }

  /** The highest level below the user's that passes. */
  void tryLowerLevels() throws InterruptedException {
    int own = Command.LEVELS.indexOf(tester.command().level());
    for (String level : Lists.reverse(UsualFlags.LEVELS)) {
      if (Command.LEVELS.indexOf(level) < own && tryVariant(new Variant(Variant.Axis.OPT, level))) {
        return;
      }
    }
  }

  /**
   * A higher level may optimise the code at fault out of the original, and not out of the result.
   */
  void tryHighestLevel() throws InterruptedException {
    String highest = UsualFlags.LEVELS.get(UsualFlags.LEVELS.size() - 1);
    if (Command.LEVELS.indexOf(tester.command().level()) < Command.LEVELS.indexOf(highest)) {
      tryVariant(new Variant(Variant.Axis.OPT, highest));
    }
  }

  /** A row of the report's table. */
  boolean tryVariant(Variant variant) throws InterruptedException {
    InterestingnessTest own = tester.original().test();
    // A compile that only passes through llc is no command that the user could run.
    if (!(tester.variants().prepare(variant, own) instanceof VariantRunner.Setup.Ready ready)
        || ready.test().steps().size() > 1
        || ready.test().equals(own)) {
      return false;
    }
    List<Flag> changed = ready.test().command().orElseThrow().flags();
    String value = Markdown.cell(variant.value().replaceFirst("^without ", ""));
    String description =
        switch (variant.vary()) {
          case FLAG -> (variant.value().startsWith("without ") ? "Leave out " : "Add ") + value;
          case OPT -> "Compile with " + value;
          case COMPILER -> "Use " + value;
          case ARCH ->
              "Compile for "
                  + value
                  + FlagDifference.besides(variant.value(), tester.command(), changed);
          case OFFLOAD -> "Turn offload off" + FlagDifference.of(tester.command(), changed);
        };
    String caveat =
        switch (variant.vary()) {
          case OFFLOAD -> "This leaves the GPU unused.";
          case ARCH -> "This needs a GPU that runs such code.";
          case FLAG ->
              WorkaroundTester.caveatOf(
                  tester.command().dialect().options().split(Text.words(variant.value())));
          case OPT -> tester.caveatOfNoOptimising();
          case COMPILER -> "";
        };
    return tester.tryTest(description, caveat, Breadth.WHOLE_BUILD, ready.test());
  }
}
