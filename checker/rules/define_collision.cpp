#include <set>

#include "checker/rules/kit.hpp"

namespace clport::rules {
namespace {

// The finding belongs to the options, but a use of the name is the better place to show it.
SourceLocation first_use_of(const std::string& name, const Unit& unit) {
  const auto& uses = unit.record.option_uses;
  const auto use = std::ranges::find(uses, name, &NamedLocation::name);
  return use == uses.end() ? SourceLocation() : use->location;
}

void check_define_collision(const Unit& unit, Reporter& report) {
  const auto in_header = [&](const Diagnostic& error) {
    return error.is_error && error.location.isValid() && !unit.is_users(error.location) &&
           unit.sources.isInSystemHeader(unit.sources.getExpansionLoc(error.location));
  };
  std::set<std::string, std::less<>> breaking;
  for (const Diagnostic& error : report.claim(in_header)) {
    const std::string_view name = unit.token_at(unit.sources.getExpansionLoc(error.location));
    const auto& macros = unit.options.macros;
    if (std::ranges::find(macros, name, &MacroOption::name) != macros.end()) {
      breaking.emplace(name);
    } else if (breaking.empty()) {
      report.in_options("the options break the driver's header: " + error.message)
          .refused()
          .once_per_scope();
    }
  }
  for (const MacroOption& macro : unit.options.macros) {
    const bool breaks = breaking.contains(macro.name);
    const bool is_builtin = unit.is_builtin_function(macro.name);
    report
        .at(first_use_of(macro.name, unit),
            fmt::format("-D {} collides with a name in the driver's header", macro.name))
        .hint("give the macro an upper-case name with a prefix")
        .refused(breaks)
        .only_on([=](const Target& target) {
          return breaks || is_builtin || matches_any(target.header_names, macro.name);
        });
  }
}

}  // namespace

extern const Rule kDefineCollision{
    .name = "define-collision",
    .stance = Stance::kWarning,
    .summary = "A -D macro has a name that the driver's own header uses.",
    .rationale =
        "The macro is also expanded inside the header that the driver puts before the source, "
        "and breaks it there. The log then points at a line of '<built-in>'. Upper-case names "
        "with a prefix are safe.",
    .source = "https://github.com/opencv/opencv/issues/24435",
    .example = {.target = "mali-g610",
                .bad = R"cl(
__kernel void k(__global int *a) {
  a[0] = depth;
}
)cl",
                .good = R"cl(
__kernel void k(__global int *a) {
  a[0] = PIXEL_DEPTH;
}
)cl",
                .bad_options = "-D depth=0",
                .good_options = "-D PIXEL_DEPTH=0"},
    .check = check_define_collision};

}  // namespace clport::rules
