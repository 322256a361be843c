#pragma once

#include <nlohmann/json.hpp>

#include <optional>
#include <variant>

// How the standard vocabulary types look in JSON and CBOR. Costly: include it only in sources.
namespace nlohmann {

template <typename Value>
struct adl_serializer<std::optional<Value>> {
  template <typename Json>
  static void to_json(Json& out, const std::optional<Value>& value) {
    out = value ? Json(*value) : Json(nullptr);
  }
  template <typename Json>
  static void from_json(const Json& in, std::optional<Value>& value) {
    value = in.is_null() ? std::nullopt : std::optional(in.template get<Value>());
  }
};

// A pair of the alternative's number and its value.
template <typename... Values>
struct adl_serializer<std::variant<Values...>> {
  static void to_json(json& out, const std::variant<Values...>& value) {
    out = json::array(
        {value.index(), std::visit([](const auto& held) { return json(held); }, value)});
  }
  static void from_json(const json& in, std::variant<Values...>& value) {
    const auto wanted = in.at(0).get<std::size_t>();
    std::size_t index = 0;
    const bool known = ((index++ == wanted && (value = in.at(1).get<Values>(), true)) || ...);
    if (!known) throw std::out_of_range("unknown alternative in a message");
  }
};

}  // namespace nlohmann
