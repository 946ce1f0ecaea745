package offcut.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Installs from a copy of the checkout, deletes the copy, and uses what is left. */
class PackageIT {
  private static Offcut offcut;

  @BeforeAll
  static void install(@TempDir Path folder) throws Exception {
    offcut = new Offcut(folder);
    offcut.write("a.c", Offcut.ARRAY_REDUCTION);
    offcut.script(
        "install.sh",
        """
        set -e
        mkdir -p clone/target unpacked no-java
        for part in offcut pom.xml LICENSE README.md docs examples grammar packaging scripts src; do
          cp -a "$1/$part" clone
        done
        cp -a "$1/target/offcut.jar" clone/target
        clone/scripts/install 'my prefix'
        mv clone/target/offcut-*-linux-*.tar.gz archive.tar.gz
        mv clone/target/offcut-*.jar plain.jar
        rm -rf clone
        tar -xzf archive.tar.gz -C unpacked
        for program in /usr/bin/*; do
          case $program in */java*) ;; *) set -- "$@" "$program" ;; esac
        done
        shift
        ln -s "$@" no-java
        ln -s "$PWD"/unpacked/offcut-*/bin/offcut no-java
        """);
    Offcut.Run run = offcut.execute("./install.sh", Path.of("").toAbsolutePath().toString());
    assertEquals(0, run.status(), run.err());
  }

  /** JUnit's own clean-up would warn of each link. */
  @AfterAll
  static void removeTheLinks() throws Exception {
    offcut.execute("rm -r no-java");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "'my prefix/bin/offcut'",
        "java -jar plain.jar",
        "env -u JAVA_HOME PATH=\"$PWD/no-java\" offcut"
      })
  void reducesAndReports(String program) throws Exception {
    Offcut.Run run =
        offcut.execute(
            "sh -c",
            // The packaged runtime cannot load an agent, such as JaCoCo's.
            "rm -rf out; unset OFFCUT_JAVA_OPTIONS; "
                + program
                + " -o out --only delete-unused --compilers gcc-12 -- "
                + Offcut.GCC
                + " a.c");
    assertEquals(0, run.status(), run.err());
    assertFalse(offcut.read("out/reduced.c").contains("unrelated"));
    assertTrue(offcut.read("out/report.md").contains("internal compiler error"));
  }

  @Test
  void theArchiveIsSmallAndHasOneFolder() throws Exception {
    assertTrue(Files.size(offcut.folder().resolve("archive.tar.gz")) < 50_000_000);
    assertEquals(1, offcut.execute("ls unpacked").out().lines().count());
    assertEquals("", offcut.execute("find unpacked -type l").out());
  }

  @Test
  void theManPageAndTheCompletionKnowTheOptions() throws Exception {
    assertTrue(offcut.read("my prefix/share/man/man1/offcut.1").contains("\\-\\-slurm\\-args"));
    Offcut.Run run =
        offcut.execute(
            "bash -c",
            """
            . 'my prefix/share/bash-completion/completions/offcut'
            COMP_WORDS=(offcut --slurm-) COMP_CWORD=1 COMP_LINE='offcut --slurm-'
            _complete_offcut
            echo "${COMPREPLY[@]}"
            """);
    assertEquals("--slurm-args\n", run.out(), run.err());
  }
}
