#include "harness/layer/session.hpp"

#include <dlfcn.h>
#include <execinfo.h>
#include <link.h>
#include <unistd.h>

#include "support/files.hpp"
#include "vendors/catalogue.hpp"

namespace clport::layer {
namespace {

// A loop can make the same mistake with ever new sizes.
constexpr std::size_t kMostOfAKind = 10;

// Finds the innermost caller that is neither this layer nor the loader.
void add_caller(Report& report) {
  std::array<void*, 32> frames{};
  const int depth = backtrace(frames.data(), frames.size());
  for (char* frame : std::span(reinterpret_cast<char**>(frames.data()), depth)) {
    Dl_info symbol{};
    link_map* module = nullptr;
    if (dladdr1(frame, &symbol, reinterpret_cast<void**>(&module), RTLD_DL_LINKMAP) == 0) return;
    if (matches_any({"*/libOpenCL.so*", "*/libclport-layer.so"}, module->l_name)) continue;
    report.module = *module->l_name == '\0' ? own_executable().string() : module->l_name;
    // The return address is already past the call.
    report.address = reinterpret_cast<std::uintptr_t>(frame) - module->l_addr - 1;
    return;
  }
}

}  // namespace

void abandon(const char* reason) {
  fmt::print(stderr, "clport: the layer cannot go on: {}\n", reason);
  _exit(2);
}

Session::Session() : folder_(std::getenv(kSessionVariable)) {
  settings_ = std::get<Settings>(ask(Hello{own_executable()}));
  target_ = find_target(settings_.target);
  counters_ = &map_counters(folder_);
}

Answer Session::ask(const Request& request) {
  const Bytes frame = encode_request(request);
  const std::scoped_lock lock(line_);
  // A forked child must not read its parent's answers.
  if (connected_as_ != getpid()) {
    socket_ = connect_to_session(folder_);
    connected_as_ = getpid();
  }
  const Channel channel(socket_.get(), socket_.get());
  channel.send(frame);
  return decode_answer(channel.receive());
}

bool Session::is_new(const std::string& group, const std::string& text) {
  const std::scoped_lock lock(memory_);
  std::set<std::string>& said = said_[group];
  return said.size() < kMostOfAKind && said.insert(text).second;
}

void Session::report(Finding finding, Standing standing) {
  const bool is_for_every_time = standing != Standing::kCertain;
  if (!is_for_every_time &&
      !is_new(fmt::format("{} {} {}:{}", finding.rule, name_of(finding.severity), finding.file,
                          finding.line),
              finding.message)) {
    return;
  }
  Report message{.finding = std::move(finding), .standing = standing};
  add_caller(message);
  ask(message);
}

void Session::notice(Remark kind, std::string text) {
  if (is_new(text.substr(0, text.find_first_of("0123456789")), text)) {
    ask(Notice{kind, std::move(text)});
  }
}

cl_int Session::object(const Objection& objection, std::string_view subject,
                       const std::string& file, std::uint32_t line) {
  auto finding = objection.finding(target_, subject);
  if (!finding || contains(settings_.ignored_rules, finding->rule)) return CL_SUCCESS;
  finding->file = file;
  finding->line = line;
  report(std::move(*finding));
  return static_cast<cl_int>(objection.error_on(target_));
}

void Session::report_limit(std::string_view what, cl_int error) {
  notice(Remark::kLimit, fmt::format("{} (error {})", what, error));
}

}  // namespace clport::layer
