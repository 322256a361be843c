#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "model/cases/source_file.hpp"
#include "model/check_messages.hpp"

namespace clport {

// The OpenCL files under a folder, and the C++ files with a kernel in a raw string; sorted. Hidden
// folders are left out.
std::vector<std::filesystem::path> sources_under(const std::filesystem::path& folder);

// The programs of one file, or the one program that several files make when joined.
std::vector<std::vector<Fragment>> programs_in(const std::vector<std::filesystem::path>& files);

}  // namespace clport
