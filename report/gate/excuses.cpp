#include "report/gate/stages.hpp"

namespace clport {
namespace {

bool selects(const std::string& pattern, const std::string& text) {
  return pattern.empty() || pattern == text || matches(pattern, text);
}

class ExcuseMatcher {
 public:
  ExcuseMatcher(const Excuse& excuse, const Document& document) : excuse_(excuse) {
    for (const auto& summary : devices_of(document)) {
      if (names_device(excuse.device, summary.device)) devices_.insert(summary.device.name);
    }
  }

  bool operator()(const Finding& finding) const {
    return !excuse_.is_for_failures() && (finding.case_id || excuse_.case_id.empty()) &&
           selects(excuse_.case_id, finding.case_id.value_or("")) &&
           selects(excuse_.file, finding.file) && selects(excuse_.rule, finding.rule) &&
           selects(excuse_.target, finding.targets.front());
  }

  bool operator()(const Failure& failure) const {
    return selects(excuse_.verdict, failure.kind) && covers(failure.case_id, failure.devices);
  }

  bool covers(const std::string& case_id, const Strings& devices) const {
    const auto named = [&](const std::string& name) { return devices_.contains(name); };
    return !excuse_.is_for_findings() && selects(excuse_.case_id, case_id) &&
           (excuse_.device.empty() || std::ranges::any_of(devices, named));
  }

 private:
  const Excuse& excuse_;
  std::set<std::string> devices_;
};

std::uint64_t count_covered(const ExcuseMatcher& matcher, const Charges& charges) {
  return std::ranges::count_if(charges.findings, matcher) +
         std::ranges::count_if(charges.failures, matcher);
}

void drop_covered(const ExcuseMatcher& matcher, Charges& charges) {
  std::erase_if(charges.findings, matcher);
  std::erase_if(charges.failures, matcher);
}

// A pattern may cover many cases and devices; each of them is expected to fail.
Strings unexpected_passes(const Document& document, const ExcuseMatcher& matcher,
                          const Charges& charges) {
  std::set<std::string> refused;
  for (const Finding& finding : charges.findings) {
    if (matcher(finding)) refused.insert(case_or_file(finding));
  }
  std::set<std::pair<std::string, std::string>> accounted_for;
  for (const Failure& failure : charges.failures) {
    for (const auto& device : failure.devices) accounted_for.emplace(failure.case_id, device);
  }
  Strings passes;
  for (const Result& result : document.results) {
    if (result.verdict == Verdict::kPass && !refused.contains(result.case_id) &&
        matcher.covers(result.case_id, {result.device}) &&
        accounted_for.emplace(result.case_id, result.device).second) {
      passes.push_back(fmt::format("{} on {}", result.case_id, result.device));
    }
  }
  return passes;
}

}  // namespace

void apply_excuses(const Document& document, const Policy& policy, const std::string& today,
                   Charges& charges, Decision& decision) {
  const Charges all = charges;  // Excuses may overlap.
  for (const Excuse& expected : policy.expected_failures) {
    const ExcuseMatcher matcher(expected, document);
    const Strings passes = unexpected_passes(document, matcher, all);
    for (const auto& subject : passes) {
      decision.object("unexpected-pass", fmt::format("{} passed, but is expected to fail: {}",
                                                     subject, expected.reason));
    }
    if (const auto count = count_covered(matcher, all); count > 0) {
      decision.notes.push_back(fmt::format("{} expected ({}): {}", counted(count, "failure"),
                                           expected.text(), expected.reason));
    } else if (passes.empty()) {
      decision.object("unexpected-pass", fmt::format("the expected failure ({}) did not occur: {}",
                                                     expected.text(), expected.reason));
    }
    drop_covered(matcher, charges);
  }
  for (const Excuse& waiver : policy.waivers) {
    if (waiver.expires < today) {
      decision.object("expired-waiver", fmt::format("the waiver ({}) expired on {}: {}",
                                                    waiver.text(), waiver.expires, waiver.reason));
      continue;
    }
    const ExcuseMatcher matcher(waiver, document);
    const auto count = count_covered(matcher, all);
    decision.notes.push_back(
        count == 0 ? fmt::format("the waiver ({}) covers nothing and can go", waiver.text())
                   : fmt::format("{} waived until {} ({}): {}", counted(count, "failure"),
                                 waiver.expires, waiver.text(), waiver.reason));
    drop_covered(matcher, charges);
  }
}

}  // namespace clport
