package offcut.lang.c.passes.rewrite;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import offcut.core.Edit;
import offcut.lang.c.edit.CodeEdits;
import offcut.lang.c.edit.ListSlots;
import offcut.lang.c.names.Declaration;
import offcut.lang.c.names.Entity;
import offcut.lang.c.names.Program;
import offcut.lang.c.names.Role;
import offcut.lang.c.names.SymbolTable;
import offcut.lang.c.syntax.Kind;
import offcut.lang.c.syntax.Node;
import offcut.lang.c.types.CType;
import offcut.lang.c.types.Facts;
import offcut.lang.c.types.Meanings;

/**
 * Puts what the compiler has worked out in place of the templates that compute it. It takes the
 * program's {@link Facts}, and so knows deduced arguments and the ends of trait chains.
 */
public final class Instantiate {
  public static final String COLLAPSE = "collapse-template";
  public static final String RESOLVE = "resolve-type";

  /** Types with no name that a program could spell. */
  private static final Pattern UNSPELLABLE = Pattern.compile("[({]");

  private Instantiate() {}

  /** {@code typename Traits<T>::value_type x[Traits<T>::size];} becomes {@code double x[3];}. */
  public static Stream<Edit> resolve(Program program) {
    Facts facts = Facts.of(program);
    Meanings meanings = new Meanings(program);
    List<Edit> edits = new ArrayList<>();
    for (Node name :
        program.nodes(Kind.NAMED_TYPE, Kind.NAME).filter(it -> it.size() > 1).toList()) {
      Optional<String> known =
          meanings.isType(name)
              ? facts
                  .soleTypeOf(name)
                  .or(
                      () ->
                          facts
                              .declaredOnly()
                              .typeOf(name)
                              .filter(type -> type.sort() == CType.Sort.BUILT_IN))
                  .flatMap(type -> spell(type, Set.of()))
              : facts.soleValueOf(name).map(String::valueOf);
      known.ifPresent(text -> edits.add(Edit.replace(name, text)));
    }
    return edits.stream();
  }

  /**
   * Makes a plain class or function of each template that has one instance, singly and all at once:
   * {@code template <int N> void f(Row<N> r) { g(N); }} becomes {@code void f(Row r) { g(7); }}.
   */
  public static Stream<Edit> collapse(Program program) {
    Facts facts = Facts.of(program);
    List<Entity> templates =
        program
            .entities(Role.CLASS, Role.FUNCTION)
            .filter(it -> collapse(it, facts, Set.of()).isPresent())
            .toList();
    Set<String> names = templates.stream().map(Entity::name).collect(toImmutableSet());
    Edit all = Edit.all(templates.stream().flatMap(it -> collapse(it, facts, names).stream()));
    Stream<Edit> singly = templates.stream().flatMap(it -> collapse(it, facts, Set.of()).stream());
    return templates.size() > 1 ? Stream.concat(Stream.of(all), singly) : singly;
  }

  /** The templates of these other names lose their arguments in the same edit. */
  private static Optional<Edit> collapse(Entity template, Facts facts, Set<String> others) {
    Declaration declaration = template.first().declaration();
    if (template.symbols().size() > 1
        || declaration.node().children(Kind.TEMPLATE_HEAD).size() != 1
        || template.first().isSpecialization()) {
      return Optional.empty();
    }
    List<Edit> edits =
        Lists.newArrayList(Edit.delete(declaration.node().child(Kind.TEMPLATE_HEAD).orElseThrow()));
    List<Node> parameters = declaration.templateParameters();
    for (int i = 0; i < parameters.size(); i++) {
      List<Node> uses = ListSlots.usesOf(parameters.get(i), facts.program());
      Optional<String> argument = argumentFor(template, i, facts, others);
      if (!uses.isEmpty() && (argument.isEmpty() || ListSlots.isPack(parameters.get(i)))) {
        return Optional.empty();
      }
      uses.forEach(use -> edits.add(CodeEdits.replaceUse(use, argument.orElseThrow())));
    }
    for (Node use : template.allUses()) {
      use.child(Kind.TEMPLATE_ARGUMENTS).ifPresent(list -> edits.add(Edit.delete(list)));
      Node user = SymbolTable.reference(use).parent();
      edits.add(new Declaration(user).isAnyOf("template") ? Edit.delete(user) : Edit.NONE);
    }
    return Optional.of(Edit.all(edits.stream()));
  }

  /** Where no compiler has answered, an argument counts that every use spells alike. */
  private static Optional<String> argumentFor(
      Entity template, int index, Facts facts, Set<String> others) {
    Node parameter = template.first().declaration().templateParameters().get(index);
    List<String> given =
        ListSlots.at(
                index,
                false,
                template.uses().stream().map(use -> use.items(Kind.TEMPLATE_ARGUMENTS)))
            .stream()
            .map(Node::text)
            .distinct()
            .toList();
    return facts
        .soleTypeOf(parameter)
        .flatMap(type -> spell(type, others))
        .or(() -> facts.soleValueOf(parameter).map(String::valueOf))
        .or(() -> given.stream().findFirst().filter(any -> given.size() == 1));
  }

  private static Optional<String> spell(CType type, Set<String> collapsed) {
    String core = type.coreWithoutArguments();
    boolean isCollapsed = collapsed.contains(core.substring(core.lastIndexOf(':') + 1));
    return Optional.of(type.declare(isCollapsed ? core : type.core(), ""))
        .filter(text -> !UNSPELLABLE.matcher(text).find());
  }
}
