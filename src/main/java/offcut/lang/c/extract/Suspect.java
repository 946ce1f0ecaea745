package offcut.lang.c.extract;

import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import offcut.lang.c.edit.ListSlots;
import offcut.lang.c.names.Entity;
import offcut.lang.c.names.FunctionDecl;
import offcut.lang.c.place.Places;
import offcut.lang.c.types.Facts;
import offcut.toolchain.job.DeviceCode;

/**
 * One instantiation of a function or lambda that may be the one at fault.
 *
 * @param constants the values that some of its parameters are known to have, by name
 */
public record Suspect(FunctionDecl function, Facts facts, Map<String, String> constants) {
  /** The functions share this many tokens for their instantiations, but each may have a few. */
  private static final int TOKENS_OF_INSTANCES = 6000;

  private static final int FEWEST_INSTANCES = 4;
  private static final int MOST_VALUES = 3;

  /** The first instantiations of each function. */
  static List<Suspect> of(List<FunctionDecl> functions, Facts facts) {
    List<Suspect> suspects = new ArrayList<>();
    for (FunctionDecl function : functions) {
      int most =
          Math.max(
              FEWEST_INSTANCES, TOKENS_OF_INSTANCES / functions.size() / function.node().size());
      for (Facts instance : Iterables.limit(facts.instancesOf(function.outermost().node()), most)) {
        suspects.add(new Suspect(function, instance, Map.of()));
      }
    }
    return suspects;
  }

  /** Itself with each of the values that inlining has given its parameters. */
  List<Suspect> withConstants(DeviceCode code, Places places) {
    Map<String, List<String>> values = new LinkedHashMap<>();
    for (Entity parameter : ListSlots.entitiesOf(function.parameters(), facts.program()).toList()) {
      Set<String> seen =
          code.constants()
              .get(
                  new DeviceCode.Parameter(
                      places.lineOf(parameter.first().part()).line(), parameter.name()));
      if (!seen.isEmpty()) {
        values.put(parameter.name(), List.copyOf(seen));
      }
    }
    List<Suspect> forms = new ArrayList<>();
    int count = values.values().stream().mapToInt(List::size).max().orElse(0);
    for (int i = 0; i < Math.min(count, MOST_VALUES); i++) {
      int index = i;
      forms.add(
          new Suspect(
              function,
              facts,
              Map.copyOf(Maps.transformValues(values, all -> all.get(index % all.size())))));
    }
    return forms;
  }
}
