package offcut.store.format;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import offcut.core.Json;
import offcut.store.format.TestJson.Expected;

/**
 * Turns a manifest of format 1 into one of format 2. Format 1 named Java classes, held a test in
 * two parts, and had each signature as a sentence.
 */
final class FormatOneMigration {
  private static final String KIND_NAMES =
      """
      CompileSubject=commands DatabaseSubject=commands DumpSubject=dump ScriptSubject=script
      BuildSurvey=build FolderSurvey=folder
      SameFailure=tool-fails Matches=tool-prints Hangs=hang Dies=program-aborts
      FailsItsCheck=check-fails Prints=program-prints WrongOutput=wrong-output Succeeds=script""";
  private static final Map<String, String> KINDS =
      Splitter.onPattern("\\s+").withKeyValueSeparator('=').split(KIND_NAMES);

  /** The sentences of each form, whose groups are its parts. */
  private static final Map<String, String> SENTENCES =
      Map.of(
          "assertion", "(?:(SIG\\w+): )?Assertion `(.*)' failed",
          "unreachable", "UNREACHABLE in ([^:]*): ?(.*)",
          "internal-error", "internal compiler error: (.*?)(?: during (\\w+ pass: \\S+))?",
          "stack-overflow", "stack overflow through (.*)",
          "exit-status", "exit status (\\d+)",
          "hang", "the (.*) runs longer than (.*)",
          "abort", "(?:the program dies of )?(SIG\\w+)?(?:(?<!^): )?(.*)");

  private FormatOneMigration() {}

  static JsonNode apply(ObjectNode manifest) {
    manifest.put("version", 2);
    if (manifest.has("survey")) {
      renameKind(manifest.withObjectProperty("survey"));
      if (move(manifest, "census", "result") instanceof ObjectNode result) {
        move(result, "casualties", "failures")
            .forEach(failure -> move((ObjectNode) failure, "is_telling", "is_specific"));
      }
      return manifest;
    }
    ObjectNode input = (ObjectNode) move(manifest, "subject", "input");
    renameKind(input);
    if (input.has("command")) {
      input.putArray("commands").add(input.remove("command"));
    }
    if (move(manifest, "findings", "failure") instanceof ObjectNode failure) {
      failure.set("original", test(failure.remove("first").get("finding")));
      failure.set("isolated", test(failure.remove("users")));
      failure.set("shortest", test(failure.get("shortest")));
      move(failure, "demands", "constraints");
    }
    return manifest;
  }

  private static ObjectNode test(JsonNode finding) {
    ObjectNode test = (ObjectNode) finding.get("reproducer");
    test.set("command", finding.get("command"));
    if (test.get("reference") instanceof ObjectNode reference) {
      reference.set("command", finding.get("reference"));
    }
    test.get("copies").fieldNames().forEachRemaining(test.putArray("copies")::add);
    ObjectNode expected = (ObjectNode) test.remove("expectation");
    JsonNode original = expected.path("original");
    Set<String> errors = new TreeSet<>();
    original.path("errors").forEach(error -> errors.add(error.asText()));
    if (expected.path("misses_commands").asBoolean()) {
      errors.add("command not found");
    }
    String kind = renameKind(expected);
    boolean followsErrors = original.path("follows_errors").asBoolean();
    Expected failure =
        new Expected(kind, signature(kind, expected), errors, followsErrors, Optional.empty());
    return test.set("failure", Json.MAPPER.valueToTree(failure));
  }

  private static SignatureJson signature(String kind, JsonNode expected) {
    String sentence = expected.path("signature").asText();
    return switch (kind) {
      case "tool-fails" -> ofTool(expected.path("original").path("signature").asText());
      case "tool-prints", "program-prints" -> SignatureJson.of("pattern", sentence);
      // Format 2 has the limit as an ISO 8601 duration.
      case "hang" -> parse(sentence.replaceFirst("(\\S+) s$", "PT$1S"), "hang");
      case "program-aborts" -> parse(sentence, "assertion", "abort");
      case "check-fails" -> SignatureJson.of("failed-check", expected.path("message").asText(""));
      case "wrong-output" -> SignatureJson.of("wrong-output", "true");
      default -> SignatureJson.of("accepted");
    };
  }

  private static SignatureJson ofTool(String sentence) {
    if (sentence.startsWith("crash in ")) {
      String frames = sentence.replaceFirst("^crash in ", "");
      return new SignatureJson("crash", Splitter.on(" < ").splitToList(frames));
    }
    if (sentence.matches("killed by signal \\d+")) {
      int signal = Integer.parseInt(sentence.replaceAll("\\D", ""));
      return SignatureJson.of("exit-status", Integer.toString(128 + signal));
    }
    return parse(
        sentence, "assertion", "unreachable", "internal-error", "stack-overflow", "exit-status");
  }

  /** The first of these forms that has such a sentence, or else a plain message. */
  private static SignatureJson parse(String sentence, String... forms) {
    for (String form : forms) {
      Matcher parts = Pattern.compile("(?s)" + SENTENCES.get(form)).matcher(sentence);
      if (parts.matches()) {
        Stream<String> groups = IntStream.rangeClosed(1, parts.groupCount()).mapToObj(parts::group);
        return new SignatureJson(form, groups.map(Strings::nullToEmpty).toList());
      }
    }
    return SignatureJson.of("message", sentence);
  }

  private static String renameKind(ObjectNode node) {
    String kind = requireNonNull(KINDS.get(node.path("kind").asText()));
    node.put("kind", kind);
    return kind;
  }

  private static JsonNode move(ObjectNode node, String from, String to) {
    node.set(to, node.remove(from));
    return node.get(to);
  }
}
