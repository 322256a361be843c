#include "checker/rules/kit.hpp"

namespace clport::rules {
namespace {

void check_inline_assembly(const Unit& unit, Reporter& report) {
  const auto say = [&](SourceLocation where) -> Observation& {
    return report.at(where, "inline assembly is not part of OpenCL C")
        .hint("guard it with the vendor's macro")
        .once_per_scope();
  };
  for (const auto* assembly : unit.all<clang::AsmStmt>()) say(assembly->getAsmLoc());
  // Constraints and registers are those of the real processor, which the parse does not know.
  const auto is_in_assembly = [](const Diagnostic& error) {
    return error.is_error &&
           (error.message.ends_with(" in asm") || mentions(error.message, " asm "));
  };
  for (const Diagnostic& error : report.claim(is_in_assembly)) say(error.location);
}

}  // namespace

extern const Rule kInlineAssembly{
    .name = "inline-assembly",
    .stance = Stance::kError,
    .summary = "The source holds inline assembly.",
    .rationale =
        "NVIDIA's, ROCm's and pocl's compilers take their own processor's assembly, which "
        "clport does not judge. No other does. Guard it with the vendor's macro.",
    .source = "https://github.com/ROCm/clr/issues/59",
    .example = {.target = "amd-legacy",
                .bad = R"cl(
__kernel void k(__global uint *a) {
  __asm__("v_not_b32 %0, %1" : "=v"(a[0]) : "v"(a[1]));
}
)cl",
                .good = R"cl(
__kernel void k(__global uint *a) {
  a[0] = ~a[1];
}
)cl"},
    .check = check_inline_assembly};

}  // namespace clport::rules
