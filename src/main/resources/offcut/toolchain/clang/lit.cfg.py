# Lets lit run this test outside LLVM's tree. The tools are those of --param bin=DIR, or else those that
# the failure was found with, or else those on PATH. --param compiler=PATH names one that has
# another name. In LLVM's tree, take the test alone.
import os
import shlex

import lit.formats

config.name = "offcut"
config.test_format = lit.formats.ShTest()
config.suffixes = [SUFFIX]
config.available_features.update(FEATURES)
compiler = lit_config.params.get("compiler")
for name, usual in [("%clangxx", "clang++"), ("%clang", "clang"), ("%flang", "flang-new")]:
    config.substitutions.append((name, shlex.quote(compiler or usual)))
folders = [lit_config.params.get("bin"), *FOLDERS, os.environ.get("PATH")]
config.environment["PATH"] = os.pathsep.join(folder for folder in folders if folder)
