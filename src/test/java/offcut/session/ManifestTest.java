package offcut.session;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import offcut.core.Json;
import offcut.core.OffcutException;
import offcut.exec.Folders;
import offcut.exec.Step;
import offcut.oracle.Failure;
import offcut.oracle.InterestingnessTest;
import offcut.reduce.KnownFailure;
import offcut.toolchain.Diagnosis;
import offcut.toolchain.message.Signature;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class ManifestTest {
  private static final Path FORMAT_ONE = Path.of("src/test/resources/format-1");

  @TempDir Path folder;

  private Manifest read(String json) throws IOException {
    Files.writeString(folder.resolve("manifest.json"), json);
    return Manifest.read(folder);
  }

  private static String fixture(String name) throws IOException {
    return Files.readString(FORMAT_ONE.resolve(name).resolve("manifest.json"));
  }

  private static String written(Manifest manifest) throws IOException {
    return Json.MAPPER.writeValueAsString(manifest.toJson(manifest.earlier()));
  }

  private Signature signatureIn(Manifest manifest) {
    return manifest.known(folder).shortest().failure().signature();
  }

  static Stream<String> fixtures() throws IOException {
    return Folders.filesUnder(FORMAT_ONE).stream()
        .filter(file -> file.endsWith("report.json"))
        .map(file -> String.valueOf(FORMAT_ONE.relativize(file).getParent()));
  }

  @ParameterizedTest
  @MethodSource("fixtures")
  void formatOneMigratesAndIsWrittenInTodaysFormat(String name) throws IOException {
    JsonNode report = Json.MAPPER.readTree(FORMAT_ONE.resolve(name + "/report.json").toFile());

    Manifest migrated = read(fixture(name));
    String json = written(migrated);

    assertEquals(report.get("signature").asText(), signatureIn(migrated).text());
    assertEquals(4, Json.MAPPER.readTree(json).get("version").asInt());
    assertFalse(
        Pattern.compile("\"[A-Z][a-z]+(?:[A-Z][a-z]+)*\"|offcut\\.[a-z]").matcher(json).find(),
        json);
    assertEquals(migrated, read(json));
  }

  static Stream<Signature> ofTools() {
    return Stream.of(
        new Signature.Message("Cannot select: NODE"),
        new Signature.Assertion("", "a < b && \"why\""),
        new Signature.Unreachable("a.cpp", "bad: kind"),
        new Signature.Unreachable("a.cpp", ""),
        new Signature.InternalCompilerError("in f, at a.cc:N", "RTL pass: expand"),
        new Signature.InternalCompilerError("Aborted", ""),
        new Signature.Crash(List.of("llvm::f", "libLLVM.so")),
        new Signature.StackOverflow("llvm::f"),
        new Signature.ExitStatus(1),
        new Signature.ExitStatus(139));
  }

  static Stream<Signature> ofAborts() {
    return Stream.of(
        new Signature.Assertion("SIGABRT", "x"),
        new Signature.Abort("SIGSEGV", ""),
        new Signature.Abort("SIGABRT", "free(): invalid pointer"),
        new Signature.Abort("", "AddressSanitizer: SEGV"));
  }

  static Stream<Signature> ofHangs() {
    return Stream.of(Step.Role.TOOL, Step.Role.LATER_TOOL, Step.Role.PROGRAM)
        .map(step -> new Signature.Hang(step, Optional.of(Duration.ofMillis(2500))));
  }

  static Stream<Signature> others() {
    return Stream.of(
        new Signature.Hang(Step.Role.PROGRAM, Optional.empty()),
        new Signature.FailedCheck("wrong by N"),
        new Signature.WrongOutput(true),
        new Signature.WrongOutput(false),
        new Signature.UserPattern("a.*b"),
        new Signature.Accepted());
  }

  @ParameterizedTest
  @MethodSource({"ofTools", "ofAborts", "ofHangs", "others"})
  void aSignatureSurvivesARoundTrip(Signature signature) throws IOException {
    Manifest manifest = read(fixture("stopped"));
    InterestingnessTest test = manifest.known(folder).shortest();
    Failure failure = new Failure(test.failure().kind(), new Diagnosis(signature));
    KnownFailure known =
        manifest.known(folder).withShortest(test.expecting(failure, test.timeout()));

    assertEquals(
        signature, signatureIn(read(written(manifest.at(Phase.DONE, Optional.of(known))))));
  }

  /** The other forms have no fields that a sentence hides, and a fixture each. */
  private void assertMigrates(String fixture, Signature signature) throws IOException {
    JsonNode tree = Json.MAPPER.readTree(fixture(fixture));
    tree.findParents("signature")
        .forEach(parent -> ((ObjectNode) parent).put("signature", signature.text()));
    assertEquals(signature, signatureIn(read(tree.toString())));
  }

  @ParameterizedTest
  @MethodSource("ofTools")
  void theSentenceOfAToolMigrates(Signature signature) throws IOException {
    assertMigrates("stopped", signature);
  }

  @ParameterizedTest
  @MethodSource("ofAborts")
  void theSentenceOfAnAbortMigrates(Signature signature) throws IOException {
    assertMigrates("abort", signature);
  }

  @ParameterizedTest
  @MethodSource("ofHangs")
  void theSentenceOfAHangMigrates(Signature signature) throws IOException {
    assertMigrates("hang", signature);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "{\"version\": | is damaged: ",
        "{} | it has no version.",
        "{\"version\": 1} | a field is missing",
        "{\"version\": 2} | a field is missing",
        "{\"version\": 5} | a newer offcut, in format 5;"
      })
  void aDamagedManifestGivesAPlainMessage(String json, String words) {
    OffcutException rejection = assertThrows(OffcutException.class, () -> read(json));

    assertEquals(2, rejection.exitStatus());
    String message = rejection.messageOrRethrow();
    assertTrue(message.contains(words) && message.lines().count() == 1, message);
  }
}
