package offcut.lang.c.analysis;

import java.util.EnumSet;
import java.util.Set;
import offcut.lang.c.names.Program;
import offcut.lang.c.syntax.Kind;
import offcut.lang.c.syntax.Node;
import offcut.lang.c.syntax.Tokens;

/** How a program gets code onto a device. */
public enum OffloadModel {
  OPENMP,
  OPENACC,
  /** CUDA or HIP. */
  KERNELS;

  /** Those that the program or its headers use. */
  public static Set<OffloadModel> of(Program program) {
    return program.analysis(InUse.class, whole -> new InUse(search(whole))).models;
  }

  private record InUse(Set<OffloadModel> models) {}

  private static Set<OffloadModel> search(Program program) {
    Set<OffloadModel> models = EnumSet.noneOf(OffloadModel.class);
    for (Node construct : program.tree().nodes(Kind.CONSTRUCT)) {
      if (construct.word(-1).equals("acc")) {
        models.add(OPENACC);
      } else if (construct.spelling().contains("target")) {
        models.add(OPENMP);
      }
    }
    Tokens tokens = program.tokens();
    for (int i = 0; i < tokens.count() && !models.contains(KERNELS); i++) {
      String word = tokens.spelling(i);
      if (word.equals("__global__")
          || (word.equals("global") && tokens.spelling(i - 3).startsWith("__attribute"))) {
        models.add(KERNELS);
      }
    }
    return models;
  }
}
