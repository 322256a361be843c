#pragma once

#include "harness/sanitizer/kernel.hpp"

namespace llvm {
class Function;
class Module;
}  // namespace llvm

namespace clport::sanitizer {

// `passes` is a pipeline as `opt -passes` takes it.
void run_passes(llvm::Module& module, const char* passes);

// Compiles the entry's module for the host, and gives the kernel its `entry` and `code`.
void load_into_process(llvm::Function& entry, Kernel& kernel);

}  // namespace clport::sanitizer
