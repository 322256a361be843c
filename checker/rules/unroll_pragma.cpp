#include "checker/rules/kit.hpp"

namespace clport::rules {
namespace {

void check_unroll_pragma(const Unit& unit, Reporter& report) {
  if (!report.is_wanted_by(unit.targets)) return;
  for (const SourceLocation pragma : unit.record.pragma_directives) {
    if (!join(split(unit.directive_at(pragma), " \t#"), "").starts_with("pragmaunroll(")) continue;
    report.at(pragma, "the unroll count is in parentheses").hint("write '#pragma unroll N'");
  }
}

}  // namespace

extern const Rule kUnrollPragma{
    .name = "unroll-pragma",
    .stance = Stance::kOff,
    .summary = "The count of #pragma unroll is in parentheses.",
    .rationale =
        "AMD's older compiler wants a plain number, and otherwise says 'invalid unroll factor'.",
    .source = "https://github.com/xmrig/xmrig/issues/1744",
    .example = {.target = "amd-legacy",
                .bad = R"cl(
__kernel void k(__global int *a) {
  #pragma unroll(8)
  for (int i = 0; i < 8; ++i) a[i] = i;
}
)cl",
                .good = R"cl(
__kernel void k(__global int *a) {
  #pragma unroll 8
  for (int i = 0; i < 8; ++i) a[i] = i;
}
)cl"},
    .check = check_unroll_pragma};

}  // namespace clport::rules
