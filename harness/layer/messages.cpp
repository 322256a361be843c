#include "harness/layer/messages.hpp"

#include "model/wire.hpp"
#include "model/worker_messages.hpp"

// The parts that other messages already carry travel inside those.
namespace nlohmann {

template <>
struct adl_serializer<clport::Finding> {
  static void to_json(json& out, const clport::Finding& finding) {
    out = encode(clport::CheckResponse{.findings = {finding}});
  }
  static void from_json(const json& in, clport::Finding& finding) {
    finding = clport::decode_check_response(in.get_ref<const std::string&>()).findings.at(0);
  }
};

template <>
struct adl_serializer<std::vector<clport::KernelInterface>> {
  static void to_json(json& out, const std::vector<clport::KernelInterface>& kernels) {
    out = encode(clport::CheckResponse{.views = {{.kernels = kernels}}});
  }
  static void from_json(const json& in, std::vector<clport::KernelInterface>& kernels) {
    kernels = clport::decode_check_response(in.get_ref<const std::string&>()).views.at(0).kernels;
  }
};

template <>
struct adl_serializer<std::vector<clport::Fragment>> {
  static void to_json(json& out, const std::vector<clport::Fragment>& fragments) {
    out = encode(clport::CheckRequest{fragments});
  }
  static void from_json(const json& in, std::vector<clport::Fragment>& fragments) {
    fragments = clport::decode_check_request(in.get_ref<const std::string&>()).fragments;
  }
};

template <>
struct adl_serializer<clport::Workload> {
  static void to_json(json& out, const clport::Workload& workload) {
    out = encode(clport::Job{.workload = workload});
  }
  static void from_json(const json& in, clport::Workload& workload) {
    workload = clport::decode_job(in.get_ref<const std::string&>()).workload;
  }
};

}  // namespace nlohmann

namespace clport::layer {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Hello, executable)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Settings, target, platform, model, twin, keep_going,
                                   ignored_rules, record_limit, record_repeats)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Unit, source, options)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(BuildRequest, step, units, headers, link_options, folder)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(BuildAnswer, name, refused, log, backing, portable, checked,
                                   kernels, lost_kernels)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(LostLaunch, name, kernel)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(BackingFailure, name, log)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Report, finding, module, address, standing)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Notice, kind, text)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(RecordedLaunch, workload, refused)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SourceBinary, step, unit)

// Programs keep binaries in their caches, so this is a stored file.
constexpr std::string_view kBinaryHeading = "clport source binary, format 1\n";

Bytes encode_request(const Request& request) { return to_frame(request); }
Bytes encode_answer(const Answer& answer) { return to_frame(answer); }
Bytes encode_binary(const SourceBinary& binary) { return Bytes(kBinaryHeading) + to_frame(binary); }

Request decode_request(std::string_view frame) { return from_frame<Request>(frame); }
Answer decode_answer(std::string_view frame) { return from_frame<Answer>(frame); }

std::optional<SourceBinary> decode_binary(std::string_view bytes) {
  if (!bytes.starts_with(kBinaryHeading)) return std::nullopt;
  try {
    return from_frame<SourceBinary>(bytes.substr(kBinaryHeading.size()));
  } catch (const nlohmann::json::exception&) {
    return std::nullopt;
  }
}

}  // namespace clport::layer
