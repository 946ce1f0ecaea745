package offcut.toolchain.command;

/**
 * What a flag is for. Code outside a compiler's folder asks for a role and never for a spelling;
 * each dialect's {@code options.txt} gives the roles of its flags.
 */
public enum Role {
  /** Names the file that the command makes. */
  OUTPUT,
  /** Stops the command before it has linked a program. */
  ACTION,
  /** The action that makes an object of each source. */
  OBJECT,
  /** The action that only checks the source. */
  SYNTAX_ONLY,
  /** The action that only preprocesses. */
  PREPROCESS,
  /** The action that links a shared library. */
  SHARED,
  /** Links the device's code alone, into an object for the host's link. */
  DEVICE_LINK,
  /** Leaves device code to be linked later. */
  RELOCATABLE,
  /** Compiles for the device and not for the host. */
  DEVICE_ONLY,
  /** Marks a job of a compiler's front end, which takes none of its driver's flags. */
  FRONT_END,
  /** Names the language of the inputs after it. */
  LANGUAGE,
  /** Chooses Fortran's fixed or free form. */
  SOURCE_FORM,
  /** Says in which column a line of fixed form ends. */
  LINE_LENGTH,
  STANDARD,
  /** Says how far to optimise. */
  LEVEL,
  DEBUG,
  /** Defines a macro. */
  MACRO,
  /** Any flag for the preprocessor alone: a macro, or where to look for headers. */
  PREPROCESSOR,
  /** A folder in which to look for headers. */
  INCLUDE_FOLDER,
  /** The folder in which Fortran's modules are written, and looked for. */
  MODULE_FOLDER,
  /** A header that is read before the source. */
  FORCED_INCLUDE,
  /** Says where precompiled C++ modules are. */
  PRECOMPILED_MODULE,
  /** Serves only the build tool, as by writing a list of dependencies. */
  FOR_THE_BUILD,
  WARNING,
  NO_WARNINGS,
  WARNINGS_AS_ERRORS,
  /** Rejects every extension of the language. */
  PEDANTIC,
  /** Any flag that only a link has a use for. */
  LINKER,
  LIBRARY,
  LIBRARY_FOLDER,
  /** Makes the libraries after it static ones. */
  STATIC,
  /** Undoes {@link #STATIC}. */
  DYNAMIC,
  OPENMP,
  OPENACC,
  /** Chooses a device for the directives, or is for that device's compiler. */
  OFFLOAD,
  /** Offloads in a way other than OpenMP, OpenACC, CUDA C++ and HIP. */
  OTHER_MODEL,
  /** May name a processor, which is a GPU if its value says so. */
  PROCESSOR,
  /** May name a target by its triple. */
  TARGET,
  /** Does without the headers of a GPU's toolkit. */
  NO_DEVICE_HEADERS,
  /** Does without the library of a GPU's toolkit. */
  NO_DEVICE_LIBRARY,
  /** Says where NVIDIA's toolkit is, or what it can do. */
  TOOLKIT,
  /** Turns all of fast math on or off. */
  FAST_MATH,
  /** Turns a part of fast math on. */
  RELAXED_MATH,
  /** Changes what floating-point code computes. */
  FLOATING_POINT,
  /** Names files that hold more flags. */
  RESPONSE_FILE
}
