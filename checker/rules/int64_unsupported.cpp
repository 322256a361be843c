#include "checker/rules/kit.hpp"

namespace clport::rules {
namespace {

bool is_long(QualType element) {
  return element->isSpecificBuiltinType(clang::BuiltinType::Long) ||
         element->isSpecificBuiltinType(clang::BuiltinType::ULong);
}

void check_int64_unsupported(const Unit& unit, Reporter& report) {
  const auto lacks_int64 = [](const Target& target) { return !target.capabilities.int64; };
  if (std::ranges::none_of(unit.targets, [&](const auto* target) { return lacks_int64(*target); }))
    return;
  // size_t is a 'long' only where addresses have 64 bits.
  if (unit.targets.front()->capabilities.address_bits == 64) return;
  for (const SourceLocation use : mentions_of(unit, is_long)) {
    report.at(use, "64-bit integers need cles_khr_int64, which the device lacks")
        .only_on(lacks_int64)
        .once_per_scope();
  }
}

}  // namespace

extern const Rule kInt64Unsupported{
    .name = "int64-unsupported",
    .stance = Stance::kError,
    .summary = "A 64-bit integer is used on an embedded device without them.",
    .rationale = "In the embedded profile, long and ulong exist only with cles_khr_int64.",
    .source = "OpenCL 1.2, chapter 10",
    .example = {.target = "adreno-304",
                .bad = R"cl(
__kernel void k(__global ulong *a) {
  a[0] = a[1];
}
)cl",
                .good = R"cl(
__kernel void k(__global uint *a) {
  a[0] = a[1];
}
)cl"},
    .check = check_int64_unsupported};

}  // namespace clport::rules
