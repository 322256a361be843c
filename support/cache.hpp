#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "support/text.hpp"

namespace clport {

// Answers on disk, under everything that they depend on. Threads and processes may share a folder.
// It never throws: an entry that is damaged, or cannot be read or written, is simply absent.
class Cache {
 public:
  static constexpr std::uint64_t kUsualBytes = 256 << 20;

  Cache() = default;  // Keeps nothing.
  // The entries that were used longest ago go first. One over `bytes` / 256 is not kept.
  explicit Cache(std::filesystem::path folder, std::uint64_t bytes = kUsualBytes);

  // $XDG_CACHE_HOME/clport/NAME, or the same under ~/.cache. CLPORT_NO_CACHE turns it off.
  static Cache of_user(std::string_view name);

  std::optional<std::string> find(const Strings& key) const;
  void store(const Strings& key, std::string_view value) const;

 private:
  std::filesystem::path file_of(const Strings& key) const;

  std::filesystem::path folder_;
  std::uint64_t bytes_per_shelf_ = 0;
};

}  // namespace clport
