#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "support/text.hpp"

namespace clport {

// A value in a TOML file. Every mistake throws an Error that names the file, line and key.
class Toml {
 public:
  static Toml parse(std::string_view text, const std::string& file);
  static Toml load(const std::filesystem::path& path);

  bool is_string() const;
  bool is_array() const;
  bool is_table() const;
  bool is_floating() const;

  std::string string() const;
  std::uint64_t count() const;  // An integer that is not negative.
  double number() const;
  bool boolean() const;
  std::string date() const;    // YYYY-MM-DD, written as a TOML date or as a string.
  std::string scalar() const;  // A string, number or boolean, as text.
  Strings strings() const;
  std::vector<Toml> items() const;

  std::vector<Toml> entries() const;  // A table's values, in the file's order.
  std::optional<Toml> find(std::string_view name) const;
  Toml at(std::string_view name) const;
  void allow_keys(const Strings& names) const;
  // Refuses a file whose optional `format` key is newer than `newest`.
  void allow_format(std::uint64_t newest) const;

  // These read a key that may be absent.
  std::string string_or(std::string_view name, std::string_view fallback = {}) const;
  Strings strings_at(std::string_view name) const;
  std::vector<Toml> items_at(std::string_view name) const;

  const std::string& key() const { return key_; }  // In the parent table.
  Error error(std::string_view problem) const;

 private:
  struct Node;
  Toml(std::shared_ptr<const Node> node, std::string key, std::string path);
  Toml child(const Node& node, std::string_view key) const;
  Error wrong_type(std::string_view wanted) const;

  std::shared_ptr<const Node> node_;
  std::string key_;
  std::string path_;
};

}  // namespace clport
