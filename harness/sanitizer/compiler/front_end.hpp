#pragma once

#include <map>
#include <memory>
#include <string>

#include "harness/sanitizer/kernel.hpp"
#include "vendors/target.hpp"

namespace llvm {
class LLVMContext;
class Module;
}  // namespace llvm

namespace clport::sanitizer {

// One overload of a built-in, with its types as builtins/ spells them.
struct Overload {
  std::string name;
  std::string result;
  Strings parameters;
};

// A program as clang makes it for SPIR, unoptimised and with line numbers.
struct Translation {
  std::unique_ptr<llvm::Module> module;
  std::map<std::string, Overload> builtins;  // By symbol; other undefined symbols are the user's.
  std::map<std::string, Wave> waves;         // By kernel.
  bool uniform_groups = true;
  bool flushes_denormals = false;
};

// The metadata that holds a private variable's name as the source has it.
inline constexpr const char* kNameTag = "clport.name";

Refusal build_failure(const Program& program);

// Throws a Refusal with the log if it does not compile.
Translation translate(const Program& program, const Target& target, llvm::LLVMContext& context);

// Throws a Refusal that names an overload that builtins/ lacks. Function i is named by
// wrapper_name.
std::unique_ptr<llvm::Module> instantiate(const std::vector<Overload>& overloads,
                                          llvm::LLVMContext& context);
std::string wrapper_name(std::size_t index);

}  // namespace clport::sanitizer
