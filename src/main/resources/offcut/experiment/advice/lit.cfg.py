# Lets lit run this test outside LLVM's tree. The tools are those of --param bin=DIR, or else those on
# PATH, or else those that the failure was found with. In LLVM's tree, take the test alone.
import os

import lit.formats

config.name = "offcut"
config.test_format = lit.formats.ShTest(execute_external=True)
config.suffixes = [SUFFIX]
config.available_features.update(FEATURES)
config.substitutions += [("%clangxx", "clang++"), ("%clang", "clang"), ("%flang", "flang-new")]
folders = [lit_config.params.get("bin"), os.environ.get("PATH"), *FOLDERS]
config.environment["PATH"] = os.pathsep.join(folder for folder in folders if folder)
