#include "checker/rules/kit.hpp"

namespace clport::rules {
namespace {

void check_no_kernel(const Unit& unit, Reporter& report) {
  if (!unit.kernels().empty()) return;
  for (const SkippedRegion& region : unit.record.skipped) {
    if (!contains(identifiers_in(region.text), "__kernel") && !mentions(region.text, "kernel void"))
      continue;
    report
        .at(region.condition, fmt::format("nothing was checked: the kernels here are behind '{}'",
                                          unit.directive_at(region.condition)))
        .hint("pass those macros with -D, or check on a target that defines them");
  }
}

}  // namespace

extern const Rule kNoKernel{
    .name = "no-kernel",
    .stance = Stance::kWarning,
    .summary = "Every kernel of the file is behind a condition that is false.",
    .rationale =
        "Such a file compiles on any target and proves nothing. Pass the macros of the "
        "condition. It is not reported if some selected target does see a kernel.",
    .source = "clport",
    .example = {.target = "pocl",
                .bad = R"cl(
#if defined(DATA_TYPE)
__kernel void k(__global int *a) {
  a[0] = 1;
}
#endif
)cl",
                .good = R"cl(
#if defined(DATA_TYPE)
__kernel void k(__global int *a) {
  a[0] = 1;
}
#endif
)cl",
                .good_options = "-D DATA_TYPE=int"},
    .check = check_no_kernel};

}  // namespace clport::rules
