#include "tests/kit/kit.hpp"

#include <sys/wait.h>

#include <cstdlib>

namespace clport::test {

namespace fs = std::filesystem;

fs::path source_path(std::string_view relative) { return fs::path(CLPORT_SOURCE_DIR) / relative; }
fs::path built_path(std::string_view relative) { return fs::path(CLPORT_BINARY_DIR) / relative; }

Scratch::Scratch() {
  std::string name = fs::temp_directory_path() / "clport-test-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) throw Error("cannot create {}", name);
  path_ = name;
}

Scratch::~Scratch() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

std::string Scratch::write(std::string_view name, std::string_view contents) const {
  const fs::path file = path_ / name;
  make_folder(file.parent_path());
  write_file(file, contents);
  return file;
}

Finished shell(const std::string& command, const fs::path& folder) {
  const Scratch streams;
  const int status = std::system(
      fmt::format("cd {} && PATH={}:$PATH && ({}\n) </dev/null >{} 2>{}",
                  shell_quoted(folder.string()), shell_quoted(built_path("bin").string()), command,
                  shell_quoted(streams / "out"), shell_quoted(streams / "err"))
          .c_str());
  return {WEXITSTATUS(status), read_file(streams / "out"), read_file(streams / "err")};
}

std::string error_of(const std::function<void()>& action) {
  try {
    action();
  } catch (const Error& error) {
    return error.what();
  }
  return "no error";
}

}  // namespace clport::test
