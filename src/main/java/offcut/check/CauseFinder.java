package offcut.check;

import static java.util.Comparator.comparing;
import static offcut.check.Variation.BASELINE;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import offcut.core.Defect;
import offcut.core.Finding;
import offcut.core.Source;
import offcut.exec.ParallelExecutor;
import offcut.exec.Step;
import offcut.lang.api.ProgramText;
import offcut.lang.directive.MapClauses;
import offcut.oracle.InterestingnessTest;

/**
 * Finds the finding that causes a failure, if one does. Real programs have harmless defects, so
 * each kind needs evidence:
 *
 * <ul>
 *   <li>A value that a race or a wrong mapping can change is changed in the checked program, and
 *       that must reach the point that is wrong. So must filling unset memory in another way, and
 *       evaluating an expression in the other order.
 *   <li>Other undefined behaviour is given a meaning in the failing build, which must then work.
 *   <li>A defect that stops a real run explains a crash.
 * </ul>
 *
 * @param onDevice whether the failing program has a device, without which no mapping matters
 */
record CauseFinder(
    Checker checker,
    InterestingnessTest test,
    Source source,
    Examination examined,
    Symptom symptom,
    boolean onDevice) {
  private static final int MOST_OF_A_KIND = 6;

  /** Of those outside the sources at fault, fewer are tried. */
  private static final int MOST_ELSEWHERE = 2;

  private static final Map<String, String> ONE_THREAD =
      Map.of("OMP_THREAD_LIMIT", "1", "OMP_NUM_TEAMS", "1", "OMP_TEAMS_THREAD_LIMIT", "1");

  Optional<Finding> find() throws InterruptedException {
    Multiset<Defect> tried = HashMultiset.create();
    List<Finding> findings =
        examined.findings().stream()
            .filter(finding -> onDevice || !finding.defect().isOfMapping())
            .sorted(comparing(finding -> !checker.isInFocus(finding)))
            .filter(
                finding ->
                    tried.add(finding.defect(), 1)
                        < (checker.isInFocus(finding) ? MOST_OF_A_KIND : MOST_ELSEWHERE))
            .toList();
    for (Finding finding : findings) {
      if (causes(finding)) {
        return Optional.of(finding);
      }
    }
    boolean mayBeUnset =
        findings.stream()
                .anyMatch(it -> it.defect() == Defect.UNINITIALISED && checker.isInFocus(it))
            || isWrongWhenChecked();
    if (mayBeUnset && changes(BASELINE.zeroed())) {
      Finding somewhere =
          new Finding(
              Defect.UNINITIALISED,
              "the output changes with what unset memory holds",
              "",
              List.of(),
              0);
      return findings.stream()
          .filter(it -> it.defect() == Defect.UNINITIALISED && checker.isInFocus(it))
          .findFirst()
          .or(() -> Optional.of(somewhere));
    }
    // Where the checked program goes wrong at the same point, there is nothing right to disturb.
    // A compiler's warning is no suspect, since the reference may be the build that is wrong.
    Optional<Finding> suspect =
        findings.stream()
            .filter(checker::isInFocus)
            .filter(
                it ->
                    it.key() != 0
                        || !EnumSet.of(Defect.UNINITIALISED, Defect.UNDEFINED)
                            .contains(it.defect()))
            .findFirst();
    boolean failsWhenChecked =
        suspect.isPresent()
            && isWrongWhenChecked()
            && test.reference()
                .filter(good -> Conditionals.of(test, good).mayDifferIn(source))
                .isEmpty()
            && (examined.run().isPortable()
                || checker
                    .run(source, BASELINE.serial())
                    .ended()
                    .filter(run -> !symptom.isFarWrongIn(run))
                    .isPresent());
    return suspect.filter(any -> failsWhenChecked);
  }

  private boolean isWrongWhenChecked() {
    return examined.run().ended().filter(symptom::isFarWrongIn).isPresent();
  }

  private boolean causes(Finding finding) throws InterruptedException {
    if (examined.onDevice().stream().anyMatch(run -> run.findings().contains(finding))) {
      return showsOnDevice(finding)
          || (finding.defect() == Defect.RACE && isCuredByAny(checker.repairs(source, finding)));
    }
    return switch (finding.defect()) {
      case CLAUSE_VALUE -> symptom.isCrash() || isCuredByAny(checker.repairs(source, finding));
      case SECTION, ABSENT -> symptom.isCrash() || reaches(finding);
      case REDUCTION -> finding.key() != 0 ? symptom.isCrash() : changes(BASELINE.spread());
      case RACE -> reaches(finding) || isCuredByOneThread();
      case DIRECTIVE, UNSET_PRIVATE -> isCuredByAny(checker.repairs(source, finding));
      case UNINITIALISED -> reaches(finding);
      case UNSET_ON_DEVICE -> reaches(finding) || isCuredByCopies(finding);
      // A stale value is a definite one, so the checked program must be wrong too.
      case STALE, NOT_COPIED_BACK ->
          (isWrongWhenChecked()
                  && symptom.differs(checker.run(source, BASELINE), examined.run())
                  && reaches(finding))
              || isCuredByCopies(finding);
      case BOUNDS ->
          symptom.isCrash()
              || reaches(finding)
              || isCuredByFlags(finding)
              || isCuredInFunction(finding).orElse(false);
      case OVERFLOW -> isCuredByFlags(finding) && isCuredInFunction(finding).orElse(true);
      case ALIASING -> isCuredByFlags(finding);
      case ORDER -> dependsOnOrder(finding);
      case UNDEFINED -> isCuredInFunction(finding).orElse(false);
      case DEADLOCK, CRASH -> isFatal(finding);
    };
  }

  /** Whether disturbing a finding's value changes the point that is wrong. */
  private boolean reaches(Finding finding) throws InterruptedException {
    return examined.run().findings().contains(finding)
        && finding.key() != 0
        && changes(BASELINE.disturbing(finding));
  }

  private boolean changes(Variation variation) throws InterruptedException {
    if (examined.run().ended().isEmpty()) {
      return false;
    }
    List<CheckedRun> both =
        new ParallelExecutor(2).map(List.of(BASELINE, variation), one -> checker.run(source, one));
    // A word such as a time stamp changes by itself.
    return symptom.differs(both.get(0), both.get(1))
        && !symptom.differs(both.get(0), checker.run(source, BASELINE.again()));
  }

  private boolean dependsOnOrder(Finding finding) throws InterruptedException {
    List<Source> orders =
        checker.rewritten(source, finding.places().get(0), ProgramText::inEitherOrder);
    if (orders.size() != 2) {
      return isWrongWhenChecked();
    }
    List<CheckedRun> both =
        new ParallelExecutor(2).map(orders, order -> checker.run(order, BASELINE));
    return symptom.differs(both.get(0), both.get(1));
  }

  /** On a GPU, a fault in a kernel often shows only as a wrong value. */
  private boolean isFatal(Finding finding) throws InterruptedException {
    return (symptom.isCrash() || onDevice || test.reference().isEmpty())
        && checker.run(source, BASELINE.blind(false).zeroed()).findings().stream()
            .anyMatch(it -> it.defect() == finding.defect());
  }

  /** A vendor's tool changes the timing and the contents of memory, and so the value at fault. */
  private boolean showsOnDevice(Finding finding) {
    CheckedRun plain =
        new CheckedRun(
            Optional.of(symptom.failing()), Optional.empty(), List.of(), false, Optional.empty());
    return (finding.defect() == Defect.BOUNDS && (symptom.isCrash() || test.reference().isEmpty()))
        || examined.onDevice().stream()
            .anyMatch(run -> run.findings().contains(finding) && symptom.differs(plain, run));
  }

  private boolean isCuredByFlags(Finding finding) throws InterruptedException {
    List<String> flags = checker.compiler().family().checks().neutralising(finding.defect());
    Step run =
        test.run()
            .orElseThrow()
            .setting(Map.of("ASAN_OPTIONS", "halt_on_error=0:detect_leaks=0:symbolize=0"));
    InterestingnessTest flagged = test.compiling(test.command().orElseThrow().plus(flags));
    return !flags.isEmpty()
        && isCured(flagged.withSteps(flagged.steps(), Optional.of(run)), source);
  }

  /**
   * Whether the failure goes away when only the function with the finding is left unoptimised.
   * Nothing is known if the language has no way to say that, or the line is in a header.
   */
  private Optional<Boolean> isCuredInFunction(Finding finding) throws InterruptedException {
    String attribute = checker.compiler().family().variants().unoptimisedAttribute();
    List<Source> plain =
        finding.places().stream()
            .limit(1)
            .flatMap(
                place ->
                    checker
                        .rewritten(
                            source,
                            place,
                            (language, text, line, isCpp) ->
                                language.withAttribute(text, line, attribute).stream().toList())
                        .stream())
            .toList();
    return plain.isEmpty() ? Optional.empty() : Optional.of(isCuredByAny(plain));
  }

  /** For a program that runs too long to be disturbed under the checker. */
  private boolean isCuredByOneThread() throws InterruptedException {
    return examined.run().ended().isEmpty()
        && isCured(
            test.withSteps(test.steps(), test.run().map(step -> step.setting(ONE_THREAD))), source);
  }

  /** The same for a mapping. Its directive is made to copy both ways. */
  private boolean isCuredByCopies(Finding finding) throws InterruptedException {
    if (examined.run().ended().isPresent() || finding.places().isEmpty()) {
      return false;
    }
    return isCuredByAny(
        checker.rewritten(
            source,
            finding.places().get(0),
            (language, text, line, isCpp) -> List.of(MapClauses.widenAt(text, line))));
  }

  private boolean isCuredByAny(List<Source> changed) throws InterruptedException {
    for (Source one : changed) {
      if (isCured(test, one)) {
        return true;
      }
    }
    return false;
  }

  private boolean isCured(InterestingnessTest changed, Source text) throws InterruptedException {
    return symptom.staysAway(changed, text, checker.compiler().runner());
  }
}
