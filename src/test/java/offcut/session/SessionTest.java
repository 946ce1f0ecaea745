package offcut.session;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import offcut.core.OffcutException;
import offcut.core.Source;
import offcut.detect.RunOptions;
import offcut.exec.Runner;
import offcut.input.Input;
import offcut.input.ScriptInput;
import offcut.lang.LanguageTable;
import offcut.lang.api.PassOptions;
import offcut.reduce.Fakes;
import offcut.search.BestResult;
import offcut.store.OutputFolder;
import offcut.store.format.ReportJson;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SessionTest {
  private static final String ORIGINAL = "one\ntwo\nthree\nneedle\nfour\nfive\nsix\n";
  private static final InvocationOptions NO_LIMIT =
      InvocationOptions.within(Optional.empty(), Set.of());
  private static final Settings.Reporting NO_REPORT = new Settings.Reporting(false, List.of());
  private static final Runner GREP =
      request -> Fakes.exit(request.files().toString().contains("needle") ? 0 : 1);

  @TempDir Path folder;

  private Path out() {
    return folder.resolve("out");
  }

  private Session start() throws IOException {
    Path file = Files.writeString(folder.resolve("a.txt"), ORIGINAL);
    Optional<String> none = Optional.empty();
    RunOptions runs =
        new RunOptions(
            none,
            Optional.empty(),
            none,
            Optional.empty(),
            0,
            1,
            Optional.empty(),
            Optional.empty());
    Settings settings =
        new Settings(
            Optional.empty(),
            Placement.HERE,
            none,
            Optional.empty(),
            new PassOptions(List.of(), false, false, false),
            true,
            Map.of(),
            new Settings.Extras(Optional.empty(), false, 1),
            runs,
            NO_REPORT,
            Map.of());
    Input input = ScriptInput.ofCommands("grep needle a.txt", List.of(file), true);
    return Session.start(
        input,
        settings,
        () -> OutputFolder.create(Optional.of(out())),
        NO_LIMIT,
        new Fakes.Notes());
  }

  private Session resume() {
    return Session.resume(out(), Optional.empty(), NO_REPORT, NO_LIMIT, new Fakes.Notes());
  }

  @Test
  void aRunThatIsStoppedResumesToTheEnd() throws Exception {
    Runner stopping =
        request -> {
          if (request.files().toString().matches("\\{a.txt=\\s*needle\\s*}")) {
            throw OffcutException.interrupted("Stopped.");
          }
          return GREP.run(request);
        };
    Session first = start();
    assertEquals(
        143, assertThrows(OffcutException.class, () -> first.run(stopping, 1)).exitStatus());
    Manifest stopped = Manifest.read(out());
    assertEquals(Phase.REDUCING, stopped.phase());
    assertTrue(stopped.files(out()).read().contains("needle"));

    Session.Result result = resume().run(GREP, 1);

    assertEquals("needle", Files.readString(folder.resolve("a.txt")).strip());
    assertEquals(ORIGINAL, Files.readString(folder.resolve("a.txt.orig")));
    assertEquals(7, result.figures().tokensBefore());
    assertEquals(Phase.DONE, Manifest.read(out()).phase());
    Runner none =
        request -> {
          throw new AssertionError("a finished run tests nothing");
        };
    assertEquals(result.files(), resume().run(none, 1).files());
  }

  @Test
  void aRunWithNothingToReduceLeavesNoFolder() throws IOException {
    Session session = start();

    OffcutException rejection =
        assertThrows(OffcutException.class, () -> session.run(request -> Fakes.exit(0), 1));

    assertTrue(rejection.hasNothingToReduce());
    assertFalse(Files.exists(out()));
  }

  private static void improve(SessionStore store, String text) {
    store.changed(Source.of(text), LanguageTable.TEXT.size(text), List.of("lines"), 1);
  }

  private SessionStore storeAfterConfirming() throws IOException {
    SessionStore store = start().store();
    Source original = Source.of(ORIGINAL);
    BestResult best = new BestResult(original, LanguageTable.TEXT::size, store::changed);
    store.countInput(original);
    store.begin(original, best, Fakes.known("true -c a.c"));
    return store;
  }

  @Test
  void theStoreKeepsEachResultAndCanGoBack() throws IOException {
    try (SessionStore store = storeAfterConfirming()) {
      List.of("a b needle", "b needle", "needle").forEach(text -> improve(store, text));
      assertEquals("needle", store.read().text());
      assertTrue(store.hasProduced("b needle"));
      assertFalse(store.hasProduced("a b needle"));
      store.save(Phase.DONE, store.known());

      store.rewind(1);

      assertEquals("a b needle", store.read().text());
      assertEquals(Phase.REDUCING, Manifest.read(out()).phase());
      assertThrows(OffcutException.class, () -> store.rewind(4));
    }
  }

  @Test
  void aFrozenStoreHasSavedItsFiguresAndWritesNoMore() throws IOException {
    try (SessionStore store = storeAfterConfirming()) {
      improve(store, "b needle");
      store.freeze();
      improve(store, "needle");

      assertEquals("b needle", store.read().text());
      assertEquals(
          List.of(new ReportJson.PassFigures("lines", 0, 1, 1)),
          Manifest.read(out()).earlier().passes());
    }
  }
}
