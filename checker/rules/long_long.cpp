#include "checker/rules/kit.hpp"

namespace clport::rules {
namespace {

bool is_long_long(QualType element) {
  return element->isSpecificBuiltinType(clang::BuiltinType::LongLong) ||
         element->isSpecificBuiltinType(clang::BuiltinType::ULongLong);
}

void check_long_long(const Unit& unit, Reporter& report) {
  // A back end fails only on 128-bit values that survive optimisation, as those in memory do.
  const auto is_loaded = [](const clang::Expr* access) {
    return is_long_long(element_of(access->getType()));
  };
  const bool reaches_back_end =
      std::ranges::any_of(unit.all<clang::ArraySubscriptExpr>(), is_loaded);
  for (const WrittenType& written : unit.written_types()) {
    // A typedef is reported once, where it is made.
    if (!is_long_long(innermost_of(written.type)) ||
        !mentions(written.type.getAsString(), "long long"))
      continue;
    report.at(written.location, "'long long' is reserved, and 128 bits wide where it is accepted")
        .hint("use 'long' or 'ulong'")
        .at_most_warning(!reaches_back_end);
  }
  for (const auto* binary : unit.all<clang::BinaryOperator>()) {
    if (!is_long_long(element_of(binary->getLHS()->getType())) &&
        !is_long_long(element_of(binary->getRHS()->getType())))
      continue;
    for (const clang::Expr* operand : {binary->getLHS(), binary->getRHS()}) {
      const auto* literal = dyn_cast<clang::IntegerLiteral>(operand->IgnoreParenImpCasts());
      if (literal == nullptr || !is_long_long(literal->getType()) || binary->isValueDependent() ||
          binary->isEvaluatable(unit.ast)) {
        continue;
      }
      report.at(literal->getLocation(), "an 'LL' literal makes this arithmetic 128 bits wide")
          .hint("use the suffix 'L' or 'UL'")
          .at_most_warning()
          .once_per_scope();
    }
  }
}

}  // namespace

extern const Rule kLongLong{
    .name = "long-long",
    .stance = Stance::kWarning,
    .breaks_specification = true,
    .summary = "'long long' is used.",
    .rationale =
        "OpenCL reserves the type for 128-bit integers, and 'long' always has 64 bits. "
        "Compilers built on clang accept it as 128 bits wide, which changes layouts and crashes "
        "Intel's back end.",
    .source = "OpenCL C 1.2, 6.1.4; https://github.com/intel/intel-graphics-compiler/issues/405",
    .example = {.target = "intel-gen9",
                .bad = R"cl(
__kernel void k(__global unsigned long long *a) {
  a[0] *= a[1];
}
)cl",
                .good = R"cl(
__kernel void k(__global ulong *a) {
  a[0] *= a[1];
}
)cl"},
    .check = check_long_long};

}  // namespace clport::rules
