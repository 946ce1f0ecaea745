package offcut.toolchain.clang;

import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.SetMultimap;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import offcut.core.Text;
import offcut.toolchain.command.Command;
import offcut.toolchain.command.Role;
import offcut.toolchain.job.DeviceCode;
import offcut.toolchain.job.DriverJobs;
import offcut.toolchain.message.SourceLine;

/** Reads from the debug information in LLVM IR which lines its instructions come from. */
final class DebugInfo {
  private static final Pattern NODE =
      Pattern.compile(
          "^(!\\d+) = (?:distinct )?!DI(?:Location|Subprogram|Lexical|File|LocalVariable)\\w*\\((.*)\\)$");
  private static final Pattern FIELD = Pattern.compile("(\\w+): (?:\"([^\"]*)\"|([^,]*))");
  private static final Pattern DEFINITION = Pattern.compile("^define [^@]*@\"?([\\w$.]+)");
  private static final Pattern ATTACHMENT = Pattern.compile(", !dbg (!\\d+)");

  /** A variable's constant value: an intrinsic up to LLVM 18, and then a debug record. */
  private static final Pattern CONSTANT =
      Pattern.compile("dbg[._]value\\((?:metadata )?i\\d+ (-?\\d+), (?:metadata )?(!\\d+)");

  private final Map<String, String> nodes = new HashMap<>();
  private final Map<String, List<SourceLine>> stacks = new HashMap<>();

  private DebugInfo() {}

  /** Adds debug information. The driver's -g would give only lines for an optimised NVPTX job. */
  static DeviceCode.Query query(Command command, DriverJobs driver) {
    Command emitting = LlvmIr.ofDevice(command, driver);
    String flag = "-debug-info-kind=constructor";
    return new DeviceCode.Query(
        emitting.has(Role.FRONT_END) ? emitting.plus(flag) : emitting.plus("-Xclang", flag),
        LlvmIr.FILE,
        ir -> new DebugInfo().read(ir.lines().toList()));
  }

  private DeviceCode read(List<String> ir) {
    for (String line : ir) {
      Text.find(NODE, line).ifPresent(node -> nodes.put(node.group(1), node.group(2)));
    }
    List<DeviceCode.Instruction> instructions = new ArrayList<>();
    SetMultimap<DeviceCode.Parameter, String> constants = LinkedHashMultimap.create();
    String function = "";
    for (String line : ir) {
      if (line.startsWith("define ")) {
        function = Text.find(DEFINITION, line).map(found -> found.group(1)).orElse("");
      } else if (line.contains("dbg.") || line.contains("#dbg_")) {
        Text.find(CONSTANT, line)
            .ifPresent(found -> addConstant(fields(found.group(2)), found.group(1), constants));
      } else if (line.startsWith(" ")) {
        Matcher attachment = ATTACHMENT.matcher(line);
        if (attachment.find()) {
          instructions.add(
              new DeviceCode.Instruction(
                  line, function, stacks.computeIfAbsent(attachment.group(1), this::stack)));
        }
      }
    }
    return new DeviceCode(instructions, constants);
  }

  private static void addConstant(
      Map<String, String> variable,
      String value,
      SetMultimap<DeviceCode.Parameter, String> constants) {
    if (variable.containsKey("arg")) {
      constants.put(
          new DeviceCode.Parameter(lineOf(variable), variable.getOrDefault("name", "")), value);
    }
  }

  /** Line 0 marks code that the optimiser has merged from several lines. */
  private List<SourceLine> stack(String id) {
    List<SourceLine> stack = new ArrayList<>();
    for (Map<String, String> place = fields(id);
        !place.isEmpty();
        place = fields(place.getOrDefault("inlinedAt", ""))) {
      Map<String, String> scope = fields(place.getOrDefault("scope", ""));
      String file = fields(scope.getOrDefault("file", "")).getOrDefault("filename", "?");
      stack.add(new SourceLine(file, lineOf(lineOf(place) == 0 ? scope : place)));
    }
    return stack;
  }

  private static int lineOf(Map<String, String> node) {
    return Integer.parseInt(node.getOrDefault("line", "0"));
  }

  private Map<String, String> fields(String id) {
    Map<String, String> fields = new HashMap<>();
    FIELD
        .matcher(nodes.getOrDefault(id, ""))
        .results()
        .forEach(it -> fields.put(it.group(1), it.group(it.group(2) == null ? 3 : 2)));
    return fields;
  }
}
