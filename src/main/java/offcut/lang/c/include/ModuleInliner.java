package offcut.lang.c.include;

import java.nio.file.Path;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import offcut.core.Bundle;
import offcut.core.Source;
import offcut.core.Text;
import offcut.toolchain.Compiler;
import offcut.toolchain.command.Command;
import offcut.toolchain.command.ForcedIncludes;

/** Pastes the interface of each C++20 module that a source imports in place of the import. */
public final class ModuleInliner {
  private final Map<String, Path> interfaces;
  private final Set<String> pasted = new HashSet<>();

  private ModuleInliner(Map<String, Path> interfaces) {
    this.interfaces = interfaces;
  }

  /**
   * The command's first source with its modules and its forced includes in it. Nothing if it
   * imports no module whose source can be found, or if the command has other sources than those of
   * its modules.
   */
  public static Optional<Source> paste(Compiler compiler, Source source)
      throws InterruptedException {
    Command command = compiler.command();
    String text =
        Text.withoutByteOrderMark(Bundle.of(command.sources()).split(source.text()).get(0));
    Map<String, Path> interfaces = ModuleSources.of(text, compiler);
    if (interfaces.isEmpty()
        || !command.origin().sources().stream().skip(1).allMatch(interfaces::containsValue)) {
      return Optional.empty();
    }
    ModuleInliner inliner = new ModuleInliner(interfaces);
    String implemented = inliner.once(ModuleSources.moduleOf(text)).orElse("");
    return Optional.of(
        Source.of(ForcedIncludes.lines(command) + implemented + inliner.paste(text)));
  }

  private String paste(String text) {
    String own = ModuleSources.moduleOf(text);
    String plain = ModuleSources.DECLARATION.matcher(text).replaceAll("");
    return ModuleSources.IMPORT
        .matcher(plain)
        .replaceAll(line -> Matcher.quoteReplacement(inPlaceOf(line, own)))
        .replaceAll("(?m)^([ \\t]*)export\\s*\\{", "$1extern \"C++\" {")
        .replaceAll("(?m)^([ \\t]*)export\\b", "$1");
  }

  private String inPlaceOf(MatchResult line, String own) {
    return line.group(1) == null
        ? "#include " + line.group(2)
        : once(line.group(1).replaceFirst("^:", own + ":")).orElse(line.group());
  }

  /** A module's text the first time that it is asked for, and nothing if it is not known. */
  private Optional<String> once(String name) {
    return Optional.ofNullable(interfaces.get(name))
        .map(file -> pasted.add(name) ? paste(ModuleSources.read(file)) : "");
  }
}
