#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "model/case.hpp"

// Case ids and the cases that they stand for. All functions are thread-safe, and throw Error on
// invalid input, naming the key or the broken constraint.
//
// An id is `operation` or `operation:KEY=VALUE,...`, with keys in a fixed order and defaults left
// out. Every operation also takes `seed` and `fault`.
namespace clport {

inline constexpr std::uint64_t kDefaultSeed = 1;

Strings operation_names();

// A table of the operation's keys, with their values, defaults and meaning.
std::string describe_parameters(std::string_view operation);

// From KEY=VALUE words in any order and letter case; a word may hold several, as a tuning row does.
std::string make_case_id(std::string_view operation, const Strings& assignments);

// The canonical form of `id`, with `seed` unless the id has its own.
std::string canonical_case_id(std::string_view id, std::uint64_t seed = kDefaultSeed);

// Cheap: data and references are recipes. `fault`, where it touches the case, changes its source,
// launches or transfers, and never its id or its expectations.
Case generate_case(std::string_view id, std::string_view fault = {});

}  // namespace clport
