package offcut.toolchain.gcc.fortran;

import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import offcut.toolchain.command.Command;
import offcut.toolchain.command.Role;
import offcut.toolchain.family.Driver;
import offcut.toolchain.family.FastTests;
import offcut.toolchain.gcc.Gcc;
import offcut.toolchain.gcc.GccDriver;
import offcut.toolchain.gcc.GccFastTests;
import offcut.toolchain.job.Workbench;

/** gfortran. Its internal errors and passes are GCC's. */
public final class Gfortran extends Gcc {
  @Override
  public boolean recognises(Command command, String driverOutput) {
    return command.hasFortranSource()
        && !command.hasCSource()
        && super.recognises(command, driverOutput);
  }

  @Override
  public FastTests fastTests() {
    return new GccFastTests() {
      /** gfortran stops after its parser anyway, and a later error must not go unseen. */
      @Override
      public List<String> quickFlags(boolean stopAtFirstError) {
        return super.quickFlags(false);
      }

      @Override
      public List<String> strictFlags(Command command) {
        return command.has(Role.STANDARD) ? List.of("-Werror") : List.of("-std=f2018", "-Werror");
      }

      /** A source with extensions may still be kept from drawing a first warning. */
      @Override
      public List<List<String>> strictForms(Command command) {
        return Stream.of(strictFlags(command), List.of("-Werror")).distinct().toList();
      }
    };
  }

  @Override
  public Driver driver() {
    return new GccDriver() {
      @Override
      public List<String> fortranCheckers() {
        return List.of("gfortran");
      }

      /** Under -fpreprocessed, gfortran takes the first line of any candidate for a line marker. */
      @Override
      public List<Command> plainerForms(Workbench bench) {
        Pattern preprocessed = Pattern.compile("-fpreprocessed");
        return bench.command().has(preprocessed)
            ? List.of(bench.command().without(preprocessed))
            : List.of();
      }
    };
  }
}
