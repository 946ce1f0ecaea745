package offcut.lang.c.extract;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import java.util.Set;
import offcut.core.Source;
import offcut.lang.api.Constraints;
import offcut.lang.c.names.Program;
import offcut.lang.c.types.CType;
import org.junit.jupiter.api.Test;

class TypeNamesTest {
  private final StandIns standIns = new StandIns(true);
  private final TypeNames types =
      new TypeNames(
          standIns,
          Set.of("md::Force"),
          new Program(Source.of("struct Big;"), new Constraints(true, true, false)));

  private static CType ofClass(String name, long size, long alignment, Long... layers) {
    return new CType(name, CType.Sort.CLASS, size, alignment, List.of(layers));
  }

  @Test
  void aKeptClassHasStandInsOnlyInItsArguments() {
    CType force =
        ofClass(
            "md::{anonymous}::Force<lib::Space<1, 2>, const md::Force<int> *, 3>",
            8,
            8,
            CType.POINTER);
    assertEquals("md::Force<Space1,const md::Force<int> *,3> *self", types.declare(force, "self"));
    assertEquals("struct Space1 { };\n", standIns.declarations(""));
  }

  @Test
  void aStandInKeepsTheSizeAndTheAlignment() {
    CType big = ofClass("Big", 64, 32);
    standIns.addField(
        big,
        "weights",
        new CType("double", CType.Sort.BUILT_IN, 8, 8, List.of(CType.REFERENCE, 3L)));
    assertEquals("Big1 (&rows)[2]", types.declare(big.inside(2).inside(CType.REFERENCE), "rows"));
    assertEquals(
        "struct alignas(32) Big1 { double weights[3]; long rest[5]; };\n",
        standIns.declarations(""));
  }

  @Test
  void aClassThatNoHeaderDeclaresIsTheCompilersOwn() {
    assertEquals("dim3", types.spell(ofClass("dim3", 12, 4)));
  }
}
