package offcut.lang.c.include;

import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import offcut.core.Source;
import offcut.lang.api.Modules;
import offcut.toolchain.Compiler;

/** The modules of C++20. */
public final class CppModules implements Modules {
  @Override
  public boolean areImportedBy(String text) {
    return ModuleSources.hasImport(text);
  }

  @Override
  public Map<String, Path> sourcesFor(String text, Compiler compiler) throws InterruptedException {
    return ModuleSources.of(text, compiler);
  }

  @Override
  public Optional<Source> pasteInto(Source source, Compiler compiler) throws InterruptedException {
    return ModuleInliner.paste(compiler, source);
  }
}
