package offcut.toolchain.gcc.fortran;

import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import offcut.toolchain.command.Command;
import offcut.toolchain.family.Guard;
import offcut.toolchain.gcc.Gcc;

/** gfortran. Its internal errors and passes are GCC's. */
public final class Gfortran extends Gcc {
  @Override
  public boolean recognises(Command command, String driverOutput) {
    return command.hasFortranSource()
        && !command.hasCSource()
        && super.recognises(command, driverOutput);
  }

  @Override
  public List<String> strictFlags(Command command) {
    return command.has(Pattern.compile("-std=.*"))
        ? List.of("-Werror")
        : List.of("-std=f2018", "-Werror");
  }

  /** A source with extensions may still be kept from drawing a first warning. */
  @Override
  public List<List<String>> strictForms(Command command) {
    return Stream.of(strictFlags(command), List.of("-Werror")).distinct().toList();
  }

  @Override
  public List<Guard> buildGuards(Command reference) {
    return List.of(
        Guard.of("the run-time checks", "-fcheck=all,no-array-temps"),
        Guard.of(
            "the filling of uninitialised variables",
            "-finit-real=snan -finit-integer=-99999999 -finit-derived"),
        Guard.of("the address sanitizer", "-fsanitize=address"),
        Guard.of(
            "the undefined-behaviour sanitizer", "-fsanitize=undefined -fno-sanitize-recover=all"),
        Guard.of("the warning on a result that is not set", "-Werror=return-type"));
  }
}
