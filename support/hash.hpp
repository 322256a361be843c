#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace clport {

// Both are the same on every machine and in every release: stored files hold their values.
std::uint64_t hash64(std::string_view bytes);
std::string hash_text(std::string_view bytes);

// Value number `index` of the random stream `seed` (SplitMix64), without generating the others.
constexpr std::uint64_t random_bits(std::uint64_t seed, std::uint64_t index) {
  std::uint64_t bits = seed + (index + 1) * 0x9e3779b97f4a7c15U;
  bits = (bits ^ (bits >> 30U)) * 0xbf58476d1ce4e5b9U;
  bits = (bits ^ (bits >> 27U)) * 0x94d049bb133111ebU;
  return bits ^ (bits >> 31U);
}

}  // namespace clport
