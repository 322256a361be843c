#include "checker/rule.hpp"

// The order matters only among rules that claim the same diagnostics of clang's.
// clang-format off
#define CLPORT_RULES(rule) \
  rule(kPointerMismatch) \
  rule(kScalarVectorWidening) \
  rule(kCompileError)
// clang-format on

namespace clport {
namespace rules {

#define CLPORT_DECLARE(name) extern const Rule name;
CLPORT_RULES(CLPORT_DECLARE)

}  // namespace rules

std::span<const Rule* const> all_rules() {
#define CLPORT_ADDRESS(name) &rules::name,
  static constexpr const Rule* kRules[] = {CLPORT_RULES(CLPORT_ADDRESS)};
  return kRules;
}

}  // namespace clport
