#include "support/toml.hpp"

#include <toml++/toml.h>

#include "support/files.hpp"
#include "support/toml_text.hpp"

namespace clport {

struct Toml::Node {
  std::shared_ptr<const toml::table> document;
  const toml::node* value;
};

Toml::Toml(std::shared_ptr<const Node> node, std::string key, std::string path)
    : node_(std::move(node)), key_(std::move(key)), path_(std::move(path)) {}

Toml Toml::parse(std::string_view text, const std::string& file) {
  try {
    const auto document = std::make_shared<toml::table>(toml::parse(text, std::string_view(file)));
    return {std::make_shared<Node>(Node{document, document.get()}), "", ""};
  } catch (const toml::parse_error& error) {
    throw Error("{}:{}: {}", file, error.source().begin.line, error.description());
  }
}

Toml Toml::load(const std::filesystem::path& path) { return parse(read_file(path), path.string()); }

Toml Toml::child(const Node& node, std::string_view key) const {
  return {std::make_shared<Node>(node), std::string(key),
          path_.empty() ? std::string(key) : fmt::format("{}.{}", path_, key)};
}

Error Toml::error(std::string_view problem) const {
  const auto& file = node_->document->source().path;
  return Error("{}:{}: {}{}{}", file ? *file : "", node_->value->source().begin.line, path_,
               path_.empty() ? "" : ": ", problem);
}

Error Toml::wrong_type(std::string_view wanted) const {
  const auto found = toml::impl::node_type_friendly_names[static_cast<int>(node_->value->type())];
  return error(fmt::format("expected {}, found {}", wanted, found));
}

bool Toml::is_string() const { return node_->value->is_string(); }
bool Toml::is_array() const { return node_->value->is_array(); }
bool Toml::is_floating() const { return node_->value->is_floating_point(); }
bool Toml::is_table() const { return node_->value->is_table(); }

std::string Toml::string() const {
  if (!is_string()) throw wrong_type("a string");
  return node_->value->as_string()->get();
}

std::uint64_t Toml::count() const {
  const auto* integer = node_->value->as_integer();
  if (integer == nullptr) throw wrong_type("an integer");
  if (integer->get() < 0) throw error("must not be negative");
  return static_cast<std::uint64_t>(integer->get());
}

double Toml::number() const {
  if (!node_->value->is_number()) throw wrong_type("a number");
  return is_floating() ? node_->value->as_floating_point()->get()
                       : static_cast<double>(node_->value->as_integer()->get());
}

bool Toml::boolean() const {
  if (!node_->value->is_boolean()) throw wrong_type("true or false");
  return node_->value->as_boolean()->get();
}

std::string Toml::date() const {
  std::optional<toml::date> day = node_->value->value<toml::date>();
  if (is_string()) {
    try {
      day = toml::parse("day = " + string())["day"].value<toml::date>();
    } catch (const toml::parse_error&) {
      throw error(fmt::format("'{}' is not a date of the form YYYY-MM-DD", string()));
    }
  }
  if (!day) throw wrong_type("a date of the form YYYY-MM-DD");
  return fmt::format("{:04}-{:02}-{:02}", day->year, day->month, day->day);
}

std::string Toml::scalar() const {
  if (is_string()) return string();
  if (node_->value->is_integer()) return std::to_string(node_->value->as_integer()->get());
  if (node_->value->is_number()) return fmt::format("{}", number());
  if (node_->value->is_boolean()) return boolean() ? "true" : "false";
  throw wrong_type("a string or a number");
}

Strings Toml::strings() const {
  if (!is_array()) throw wrong_type("an array of strings");
  Strings values;
  for (const Toml& item : items()) values.push_back(item.string());
  return values;
}

std::vector<Toml> Toml::items() const {
  if (!is_array()) throw wrong_type("an array");
  std::vector<Toml> values;
  for (const auto& item : *node_->value->as_array()) {
    values.push_back({std::make_shared<Node>(Node{node_->document, &item}), key_, path_});
  }
  return values;
}

std::vector<Toml> Toml::entries() const {
  if (!is_table()) throw wrong_type("a table");
  std::vector<Toml> values;
  for (const auto& [name, value] : *node_->value->as_table()) {
    values.push_back(child({node_->document, &value}, name.str()));
  }
  std::ranges::stable_sort(values, [](const Toml& left, const Toml& right) {
    return left.node_->value->source().begin < right.node_->value->source().begin;
  });
  return values;
}

std::optional<Toml> Toml::find(std::string_view name) const {
  if (!is_table()) throw wrong_type("a table");
  const toml::node* value = node_->value->as_table()->get(name);
  if (value == nullptr) return std::nullopt;
  return child({node_->document, value}, name);
}

Toml Toml::at(std::string_view name) const {
  if (auto value = find(name)) return *value;
  throw error(fmt::format("the key '{}' is missing", name));
}

void Toml::allow_keys(const Strings& names) const {
  for (const Toml& entry : entries()) {
    if (!contains(names, entry.key())) {
      throw entry.error(unknown_name("key", entry.key(), names).what());
    }
  }
}

void Toml::allow_format(std::uint64_t newest) const {
  const auto format = find("format");
  if (format && (format->count() == 0 || format->count() > newest)) {
    throw format->error(
        fmt::format("this clport reads formats up to {}, not {}", newest, format->count()));
  }
}

std::string Toml::string_or(std::string_view name, std::string_view fallback) const {
  const auto value = find(name);
  return value ? value->string() : std::string(fallback);
}

Strings Toml::strings_at(std::string_view name) const {
  const auto value = find(name);
  return value ? value->strings() : Strings{};
}

std::vector<Toml> Toml::items_at(std::string_view name) const {
  const auto value = find(name);
  return value ? value->items() : std::vector<Toml>{};
}

std::string toml_quoted(std::string_view text) {
  std::ostringstream out;
  out << toml::toml_formatter(toml::value<std::string>(text),
                              toml::format_flags::allow_unicode_strings);
  return out.str();
}

}  // namespace clport
