#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace clport {

// All throw Error naming the path and the system's reason.
std::string read_file(const std::filesystem::path& path);

// Replaces the file whole or not at all. Keeps its permissions, and writes through a link.
void write_file(const std::filesystem::path& path, std::string_view contents);

void append_file(const std::filesystem::path& path, std::string_view contents);

void make_folder(const std::filesystem::path& path);

std::filesystem::path own_executable();

}  // namespace clport
