#include "cli/pipeline/sources.hpp"

#include <iostream>

#include "cli/pipeline/raw_strings.hpp"
#include "support/files.hpp"

namespace clport {
namespace {

namespace fs = std::filesystem;

bool has_extension(const fs::path& file, const Strings& extensions) {
  return contains(extensions, lower_case(file.extension().string()));
}

bool is_opencl_file(const fs::path& file) {
  return has_extension(file, {".cl", ".ocl", ".opencl"});
}

bool is_host_file(const fs::path& file) {
  return has_extension(file, {".cpp", ".cc", ".cxx", ".c++", ".h", ".hpp", ".hh", ".hxx", ".inc",
                              ".inl", ".mm", ".cu"});
}

bool holds_raw_strings(const fs::path& file, const std::string& text) {
  return (is_host_file(file) && mentions(text, "R\"")) || starts_with_raw_string(text);
}

bool embeds_kernel(const fs::directory_entry& entry) {
  if (!is_host_file(entry) || !entry.is_regular_file() || entry.file_size() > kLargestSource)
    return false;
  const std::string text = read_file(entry);
  return mentions(text, "R\"") && mentions(text, "kernel") &&
         !programs_in_raw_strings(text).empty();
}

// One byte more than the limit is enough to refuse.
std::string read_standard_input() {
  std::string text(kLargestSource + 1, '\0');
  std::cin.read(text.data(), static_cast<std::streamsize>(text.size()));
  text.resize(static_cast<std::size_t>(std::cin.gcount()));
  return text;
}

}  // namespace

std::string display_name(const fs::path& file) {
  return file == kStandardInput ? "<stdin>" : file.string();
}

std::vector<fs::path> sources_under(const fs::path& folder) {
  std::vector<fs::path> found;
  for (fs::recursive_directory_iterator walk(folder), end; walk != end; ++walk) {
    if (walk->path().filename().string().starts_with('.')) {
      walk.disable_recursion_pending();
    } else if (!walk->is_directory() && (is_opencl_file(*walk) || embeds_kernel(*walk))) {
      found.push_back(walk->path().lexically_normal());
    }
  }
  std::ranges::sort(found);
  return found;
}

std::string read_source(const fs::path& file) {
  const std::string name = display_name(file);
  const auto too_large = [&] {
    return Error("{} is over the limit of {} MiB", name, kLargestSource >> 20U);
  };
  std::error_code ignored;
  if (fs::is_other(file, ignored))
    throw Error("{} is not a regular file; '-' reads standard input", name);
  if (fs::is_regular_file(file, ignored) && fs::file_size(file) > kLargestSource) throw too_large();
  std::string text = file == kStandardInput ? read_standard_input() : read_file(file);
  if (text.size() > kLargestSource) throw too_large();
  if (text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff")) {
    throw Error("{} is UTF-16, which no OpenCL compiler reads; save it as UTF-8", name);
  }
  // A terminating zero, as in a dumped C string, is harmless.
  text.erase(text.find_last_not_of('\0') + 1);
  if (contains(text, '\0'))
    throw Error("{} is a binary file, or UTF-16: it holds zero bytes", name);
  return text;
}

std::vector<std::vector<Fragment>> programs_in(const std::vector<fs::path>& files) {
  std::vector<Fragment> joined;
  for (const fs::path& file : files) {
    std::string text = read_source(file);
    const bool is_embedded = holds_raw_strings(file, text);
    if (files.size() > 1 || !is_embedded || !is_host_file(file)) {
      joined.push_back({display_name(file), is_embedded ? all_raw_strings(text) : std::move(text)});
      continue;
    }
    std::vector<std::vector<Fragment>> programs;
    for (auto& program : programs_in_raw_strings(text))
      programs.push_back({{file, std::move(program)}});
    return programs;
  }
  return {joined};
}

}  // namespace clport
