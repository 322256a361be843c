#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "model/check_messages.hpp"

namespace clport {

inline constexpr std::string_view kStandardInput = "-";

// The name that findings and messages give the file.
std::string display_name(const std::filesystem::path& file);

// The OpenCL files under a folder, and the C++ files with a kernel in a raw string; sorted. Hidden
// folders are left out.
std::vector<std::filesystem::path> sources_under(const std::filesystem::path& folder);

// Throws Error, naming the file and the cause, for what is not source text of a bounded size.
std::string read_source(const std::filesystem::path& file);

// The programs of one file, or the one program that several files make when joined.
std::vector<std::vector<Fragment>> programs_in(const std::vector<std::filesystem::path>& files);

}  // namespace clport
