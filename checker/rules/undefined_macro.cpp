#include "checker/rules/kit.hpp"

namespace clport::rules {
namespace {

bool looks_like_macro(std::string_view name) {
  return matches("[A-Z_]*", std::string(name)) &&
         std::ranges::none_of(name, [](char letter) { return letter >= 'a' && letter <= 'z'; });
}

// The macro whose absence clang stumbled over; "" if the diagnostic is about something else.
std::string macro_missed_by(const Diagnostic& found, const Unit& unit) {
  std::string name;
  if (is_undeclared(found) || found.id == diag::err_pp_expr_bad_token_lparen) name = found.name;
  // In a parameter list, IMAGE(src) reads as a function that returns an implicit int.
  if (found.id == diag::ext_missing_type_specifier) name = unit.token_at(found.location);
  return looks_like_macro(name) ? name : "";
}

// The condition that guards an #error, if it asks whether a macro is defined.
std::string guard_of(const Diagnostic& error, const Unit& unit) {
  std::string guard;
  for (const SourceLocation condition : unit.record.conditions) {
    if (unit.precedes(condition, error.location)) guard = unit.directive_at(condition);
  }
  return mentions(guard, "def") ? guard : "";
}

void check_undefined_macro(const Unit& unit, Reporter& report) {
  for (const Diagnostic& error :
       report.claim([&](const auto& found) { return !macro_missed_by(found, unit).empty(); })) {
    const std::string name = macro_missed_by(error, unit);
    report.at(error.location, fmt::format("the macro '{}' is not defined", name))
        .hint(fmt::format("pass it as the host program does: -D {}=...", name))
        .first_only()
        .derails();
  }
  const auto is_guarded_stop = [&](const Diagnostic& error) {
    return error.id == diag::err_pp_hash_error && !guard_of(error, unit).empty() &&
           !matches_any({"*cl_*", "*__*"}, guard_of(error, unit));
  };
  for (const Diagnostic& error : report.claim(is_guarded_stop)) {
    report
        .at(error.location,
            fmt::format("#error under '{}': {}", guard_of(error, unit), error.message))
        .hint("pass the macro with -D, as the host program does");
  }
}

}  // namespace

extern const Rule kUndefinedMacro{
    .name = "undefined-macro",
    .stance = Stance::kError,
    .summary = "The source needs a macro that the host program must pass with -D.",
    .rationale =
        "Many kernels are completed by their build options. Without them the file fails "
        "everywhere, which says nothing about portability, so its kernels count as not checked. "
        "Give the options with -D, --matrix or clport.toml.",
    .source = "clang",
    .example = {.target = "pocl",
                .bad = R"cl(
__kernel void k(__global int *a) {
  a[0] = TILE_SIZE;
}
)cl",
                .good = R"cl(
__kernel void k(__global int *a) {
  a[0] = TILE_SIZE;
}
)cl",
                .good_options = "-D TILE_SIZE=16"},
    .check = check_undefined_macro};

}  // namespace clport::rules
