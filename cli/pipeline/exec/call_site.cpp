#include "cli/pipeline/exec/call_site.hpp"

#include <cstdio>
#include <memory>

#include "model/cases/source_file.hpp"

namespace clport {

std::optional<CallSite> call_site_at(const std::string& module, std::uint64_t address) {
  const std::string command =
      fmt::format("addr2line -i -e {} {:#x} 2>/dev/null", shell_quoted(module), address);
  const auto finish = [](FILE* stream) { pclose(stream); };
  const std::unique_ptr<FILE, decltype(finish)> output(popen(command.c_str(), "re"), finish);
  // Each line is the caller of the inlined function before it, such as a wrapper in opencl.hpp.
  for (std::array<char, 4096> text{};
       output && std::fgets(text.data(), text.size(), output.get()) != nullptr;) {
    const std::string place = text.data();
    const std::size_t colon = place.rfind(':');
    if (colon == std::string::npos || place.starts_with("/usr/include/")) continue;
    const auto line = static_cast<std::uint32_t>(std::strtoul(&place[colon + 1], nullptr, 10));
    if (line == 0) continue;
    const auto file = std::filesystem::path(place.substr(0, colon)).lexically_normal();
    const std::filesystem::path nearby = std::filesystem::proximate(file);
    return CallSite{display_name(*nearby.begin() == ".." ? file : nearby), line};
  }
  return std::nullopt;
}

std::string line_of_text(std::string_view text, std::uint32_t line) {
  for (; line > 1; --line) {
    const std::size_t end = text.find('\n');
    if (end == std::string_view::npos) return "";
    text.remove_prefix(end + 1);
  }
  return std::string(text.substr(0, text.find_first_of("\r\n")));
}

}  // namespace clport
