#pragma once

#include <gmock/gmock.h>

#include <filesystem>
#include <functional>
#include <string>

#include "support/files.hpp"
#include "support/text.hpp"

// What tests of every folder share.
namespace clport::test {

std::filesystem::path source_path(std::string_view relative);
std::filesystem::path built_path(std::string_view relative);

// A temporary folder that goes with this object.
class Scratch {
 public:
  Scratch();
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch();

  const std::filesystem::path& path() const { return path_; }
  std::string operator/(std::string_view name) const { return (path_ / name).string(); }
  // Returns the file's path.
  std::string write(std::string_view name, std::string_view contents) const;

 private:
  std::filesystem::path path_;
};

struct Finished {
  int status = 0;
  std::string out;
  std::string err;
};

// Runs a shell command in `folder`, with the built programs first on PATH.
Finished shell(const std::string& command, const std::filesystem::path& folder = ".");

// The message of the Error that `action` throws, or "no error".
std::string error_of(const std::function<void()>& action);

}  // namespace clport::test
