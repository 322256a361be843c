#include "tests/report/samples.hpp"

#include <cmath>

#include "support/hash.hpp"

namespace clport::test {

Document passing_run(const Strings& cases, const std::vector<DeviceRecord>& devices, Shard shard) {
  const Strings targets{"mali-t604", "pocl"};
  Document document{.runs = {{.command = "run",
                              .version = "1.0",
                              .llvm_version = "16",
                              .seed = 1,
                              .selection = {"smoke"},
                              .shard = shard,
                              .plan = "plan",
                              .cases = cases,
                              .devices = devices,
                              .targets = targets,
                              .finished = true}}};
  for (const auto& id : cases) {
    document.checks.push_back({id, "k.cl", "hash", 1, targets});
    for (const DeviceRecord& device : devices) {
      document.results.push_back({.case_id = id,
                                  .device = device.name,
                                  .device_kind = device.kind,
                                  .verdict = Verdict::kPass,
                                  .judged_against = JudgedAgainst::kReference,
                                  .bound_used = 0.05});
    }
  }
  return document;
}

Document clean_check() {
  Document document = passing_run({}, {});
  document.runs[0].command = "check";
  document.runs[0].selection = {"k.cl"};
  document.runs[0].seed.reset();
  document.checks.push_back({std::nullopt, "k.cl", "hash", 2, document.runs[0].targets});
  return document;
}

Finding pointer_finding(Severity severity, Strings targets) {
  return {.rule = "pointer-mismatch",
          .severity = severity,
          .file = "k.cl",
          .line = 2,
          .column = 5,
          .message = "wrong pointer",
          .targets = std::move(targets),
          .hint = "use 'f8v'",
          .source_line = "  u.f = p;"};
}

void make_wrong(Result& result) {
  result.verdict = Verdict::kWrongResult;
  result.reason = "row 1 is 2, not 3";
  result.bound_used = 40;
  result.repeat = "clport run " + result.case_id;
  result.mismatch = {
      "C", "row 1", "3", "2", "0.1", 2, 4, "tail", {"column", "row", 2, 2, 2, 2, {0, 0, 100, 50}}};
}

void make_skipped(Result& result) {
  result.verdict = Verdict::kSkipped;
  result.reason = "needs cl_khr_fp16";
  result.bound_used.reset();
}

Document eventful_run(const std::string& text) {
  DeviceRecord gpu = kGpu;
  gpu.name = gpu.model = gpu.driver = "gpu " + text;
  const std::string wrong = "wrong " + text;
  Document document = passing_run(
      {wrong, "on-cpu", "on-gpu", "static", "nowhere", "broken", "fixed"}, {kPocl, gpu});
  auto& results = document.results;
  make_wrong(results[0]);
  results[0].reason = results[0].log = results[0].variant = text;
  results[0].kernel_ms = 1.5;
  for (const std::size_t index : {3, 6, 7, 8, 9}) make_skipped(results[index]);
  document.checks[4].targets.clear();
  document.checks[4].skipped = {{"mali-t604", text}, {"pocl", text}};
  make_wrong(results[10]);
  document.incidents = {{text, "broken", "fixed", "wrong-result", text, true, true}};
  document.comparisons = {{"on-gpu", {"pocl", gpu.name}, 1, 4, 1e-6, true}};

  Finding& finding = document.findings.emplace_back(pointer_finding());
  finding.case_id = wrong;
  finding.file = finding.message = finding.hint = text;
  finding.configurations = {text};
  document.sources = {{"hash", text, "// first line\n" + finding.source_line + "\n" + text}};
  return document;
}

Document long_run(std::size_t count) {
  Strings cases;
  for (std::size_t i = 0; i < count / 2; ++i) {
    cases.push_back(fmt::format("{}:m={},n={},tile=32x32", i % 2 == 0 ? "gemm" : "fft", i, i % 97));
  }
  Document document = passing_run(cases, {kPocl, kGpu});
  for (std::size_t i = 0; i < document.results.size(); ++i) {
    document.results[i].bound_used =
        std::pow(10, -1 - static_cast<double>(random_bits(1, i) % 3000) / 1000);
    if (i % 500 == 499) make_wrong(document.results[i]);
  }
  return document;
}

}  // namespace clport::test
