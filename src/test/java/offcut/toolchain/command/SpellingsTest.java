package offcut.toolchain.command;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import offcut.core.OffcutException;
import offcut.core.Text;
import offcut.store.format.CommandJson;
import offcut.toolchain.CompilationDatabase;
import offcut.toolchain.FamilyTable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The ways in which builds spell a command, and programs a mapping. */
class SpellingsTest {
  private Path folder;

  @BeforeEach
  void start(@TempDir Path temporary) throws IOException {
    folder = temporary;
    for (String name : List.of("a", "b", "c,d")) {
      Files.createFile(Files.createDirectory(folder.resolve(name)).resolve("x.h"));
    }
    Files.writeString(folder.resolve("one"), "-Ia -DQ='q'\n");
    Files.writeString(folder.resolve("two"), "-Ib\n");
    assertTrue(Files.createFile(folder.resolve("b/mycc")).toFile().setExecutable(true));
  }

  private Command parse(String line) {
    return FamilyTable.parse(Text.words(line), folder);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          nvcc -Ia,b k.cu                           | nvcc -I~/a -I~/b k.cu
          nvcc -I a,b --include-path=a k.cu         | nvcc -I~/a -I~/b -I~/a k.cu
          nvcc -I"c,d",a k.cu                       | nvcc -I"~/c,d" -I~/a k.cu
          nvcc -isystem=a,b k.cu                    | nvcc -isystem ~/a -isystem ~/b k.cu
          nvcc --pre-include=a/x.h,b/x.h k.cu       | nvcc -include ~/a/x.h -include ~/b/x.h k.cu
          nvcc --options-file=one,two k.cu          | nvcc -I~/a -DQ='q' -I~/b k.cu
          nvcc -optf two k.cu                       | nvcc -I~/b k.cu
          nvcc --keep --keep-dir a -keep-dir=b k.cu | nvcc --keep k.cu
          nvcc -odir a --time a/x.h -c k.cu         | nvcc -time=x.h -c k.cu
          nvcc -odir a k.cu                         | nvcc k.cu -o a.out
          nvcc --output-file=a/p --optimize 2 k.cu  | nvcc -o p -O2 k.cu
          nvcc -Xcompiler -O2,-g -O3 k.cu           | nvcc -Xcompiler -O2,-g -O3 k.cu
          cc -Wl,-z,now,-T,a/x.h,-Map=a/m -Ta/x.h k.c | cc -Wl,-z,now,-T,~/a/x.h,-Map=m -T~/a/x.h k.c
      cc --output=a/p -Wa,-adhln=a/l -dumpdir a/ k.c | cc --output=p -Wa,-adhln=l -dumpdir ./ k.c
      cc -fnew-report=a/r -fold=a/x.h -fstyle=a k.c | cc -fnew-report=r -fold=~/a/x.h -fstyle=a k.c
      nice cc -Xclang -include -Xclang a/x.h k.c | cc -include ~/a/x.h k.c
      cc -Ic,d k.c                              | cc -I~/c,d k.c
          env A=1 nvcc -Ia,b k.cu                   | env A=1 nvcc -I~/a -I~/b k.cu
          A=k.c ccache cc k.c                       | env A=k.c cc k.c
          /usr/bin/env A=1 env -u B -C a cc x.h     | env -uB A=1 cc x.h
          env CPATH=a:/no PATH=b mycc k.c           | env CPATH=~/a:/no PATH=~/b ~/b/mycc k.c
          """)
  void pathsAreFoundAndNothingIsWrittenToTheUsersTree(String typed, String moved) {
    assertEquals(moved, String.join(" ", parse(typed).arguments()).replace(folder.toString(), "~"));
  }

  @Test
  void theCompilerBehindEnvIsTheProgramAndItsSettingsAreSaved() {
    Command command = CommandJson.of(parse("env A=1 cc k.c l.c -lm")).toCommand();
    assertEquals("cc", command.program());
    assertEquals(
        Text.words("env A=1 cc l.c -c -o l.c.o"), Steps.apart(command).lines("k.c").get(1));
    OffcutException refusal = assertThrows(OffcutException.class, () -> parse("env -S cc k.c"));
    assertTrue(refusal.toString().contains("does not know -S"));
  }

  @Test
  void aBackslashInAResponseFileEscapesWithinAnyQuotes() throws IOException {
    Files.writeString(folder.resolve("r"), "'-DA=a\\'b' '-DB=c\\\\d'\r\n\"-DC=e\\f\" -DD=g\\ h");
    assertEquals(
        List.of("gcc", "-DA=a'b", "-DB=c\\d", "-DC=ef", "-DD=g h", "k.c"),
        parse("gcc @r k.c").arguments());
  }

  @Test
  void anEntryThatCannotBeReadHidesNoOther() throws IOException {
    Files.writeString(
        folder.resolve("compile_commands.json"),
        """
        [{"file": "k.c", "command": "cc 'open k.c"}, {"file": "k.c", "command": "cc @gone k.c"},
         {"file": "k.c", "arguments": ["cc", "-DA='b c'", "k.c"]},
         {"file": "l.c", "command": "cc @gone l.c"}]
        """);
    CompilationDatabase database = CompilationDatabase.read(folder);
    assertEquals(
        List.of(List.of("cc", "-DA='b c'", "k.c")),
        database.commandsFor(Path.of("k.c")).stream().map(Command::arguments).toList());
    OffcutException fault =
        assertThrows(OffcutException.class, () -> database.commandsFor(Path.of("l.c")));
    assertTrue(fault.toString().contains("Cannot read the response file"));
  }
}
