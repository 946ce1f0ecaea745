package offcut.lang.c.types;

import com.google.common.base.Splitter;
import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import offcut.lang.c.syntax.Node;

/** Sorts a compiler's answers to {@link Questions} by the instantiation that gave them. */
final class Answers {
  private static final Pattern FACT =
      Pattern.compile("warning: .*?offcut_data<([-\\d, ]+)>, (.*?), offcut_end");
  private static final Pattern GCC_VECTOR = Pattern.compile("__vector\\(\\d+\\) (.*)");

  /** The kinds of fact, by their numbers in probe.h. The next number is that of a constant. */
  private static final List<CType.Sort> SORTS =
      List.of(CType.Sort.BUILT_IN, CType.Sort.CLASS, CType.Sort.ENUM);

  /** What one instantiation of a function or class says of its nodes. */
  record Instance(Map<Node, CType> types, Map<Node, Long> values) {
    Instance copy() {
      return new Instance(new HashMap<>(types), new HashMap<>(values));
    }
  }

  final ListMultimap<Node, Instance> instances = ArrayListMultimap.create();

  /** The function or class that each question was about. */
  final Map<Node, Node> owners = new HashMap<>();

  /** The declarations that the compiler has been asked about. */
  final Set<Node> asked = new HashSet<>();

  /** For each owner, the highest question that its latest instantiation has answered. */
  private final Map<Node, Integer> reached = new HashMap<>();

  void read(List<Questions.Question> questions, String output) {
    questions.forEach(question -> owners.put(question.node(), question.owner()));
    for (String line : output.lines().filter(it -> it.contains("offcut_data<")).toList()) {
      Matcher fact = FACT.matcher(line);
      if (fact.find()) {
        List<Long> data =
            Splitter.on(", ").splitToStream(fact.group(1)).map(Long::valueOf).toList();
        int number = data.get(0).intValue();
        Questions.Question question = questions.get(number);
        if (data.get(1) < SORTS.size()) {
          add(question, number, typeOf(fact.group(2), data), Instance::types);
        } else if (data.get(3) != 0) {
          add(question, number, data.get(2), Instance::values);
        }
      }
    }
  }

  /**
   * Nothing marks the start of an instantiation. So one starts where a question that the latest has
   * passed gets another answer. It begins as a copy, since GCC answers only once what depends on no
   * template parameter.
   */
  private <T> void add(
      Questions.Question question, int number, T answer, Function<Instance, Map<Node, T>> answers) {
    List<Instance> all = instances.get(question.owner());
    if (all.isEmpty()) {
      all.add(new Instance(new HashMap<>(), new HashMap<>()));
    }
    T before = answers.apply(all.get(all.size() - 1)).get(question.node());
    if (before != null
        && !before.equals(answer)
        && number <= reached.getOrDefault(question.owner(), -1)) {
      all.add(all.get(all.size() - 1).copy());
      reached.remove(question.owner());
    }
    reached.merge(question.owner(), number, Math::max);
    answers.apply(all.get(all.size() - 1)).put(question.node(), answer);
    if (before == null) {
      all.forEach(instance -> answers.apply(instance).putIfAbsent(question.node(), answer));
    }
  }

  /**
   * A function's type, or that of a pointer to a member, counts as a class of which nothing is
   * known.
   */
  private static CType typeOf(String printed, List<Long> data) {
    CType.Sort sort = SORTS.get(data.get(1).intValue());
    String core = printed.strip();
    if (sort == CType.Sort.BUILT_IN) {
      core = core.replace("__complex__", "_Complex").replaceFirst("^(std::)?nullptr_t$", "long");
      core =
          GCC_VECTOR
              .matcher(core)
              .replaceFirst("$1 __attribute__((vector_size(" + data.get(2) + ")))");
      sort =
          core.matches("(?!.*__attribute__).*[(*].*") && !core.contains("_BitInt")
              ? CType.Sort.CLASS
              : sort;
    }
    return new CType(
        core, sort, data.get(2), data.get(3), List.copyOf(data.subList(4, data.size())));
  }
}
