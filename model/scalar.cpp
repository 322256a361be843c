#include "model/scalar.hpp"

#include <Eigen/Core>

#include <array>
#include <cstring>
#include <type_traits>

namespace clport {
namespace {

template <typename Visitor>
auto with_host_type(Scalar type, Visitor visit) {
  switch (type) {
    case Scalar::kI8:
      return visit(std::int8_t{});
    case Scalar::kU8:
      return visit(std::uint8_t{});
    case Scalar::kI16:
      return visit(std::int16_t{});
    case Scalar::kU16:
      return visit(std::uint16_t{});
    case Scalar::kI32:
      return visit(std::int32_t{});
    case Scalar::kU32:
      return visit(std::uint32_t{});
    case Scalar::kI64:
      return visit(std::int64_t{});
    case Scalar::kU64:
      return visit(std::uint64_t{});
    case Scalar::kF16:
      return visit(Eigen::half{});
    case Scalar::kBf16:
      return visit(Eigen::bfloat16{});
    case Scalar::kF32:
      return visit(float{});
    case Scalar::kF64:
      break;
  }
  return visit(double{});
}

}  // namespace

std::size_t size_of(Scalar type) {
  return with_host_type(type, [](auto value) { return sizeof value; });
}

std::string_view name_of(Scalar type) {
  constexpr std::array<std::string_view, 12> kNames{"i8",  "u8",  "i16", "u16",  "i32", "u32",
                                                    "i64", "u64", "f16", "bf16", "f32", "f64"};
  return kNames.at(static_cast<std::size_t>(type));
}

double load_scalar(Scalar type, const char* bytes) {
  return with_host_type(type, [&](auto value) {
    std::memcpy(static_cast<void*>(&value), bytes, sizeof value);
    return static_cast<double>(value);
  });
}

void store_scalar(Scalar type, double value, char* bytes) {
  with_host_type(type, [&](auto stored) {
    stored = static_cast<decltype(stored)>(value);
    std::memcpy(bytes, &stored, sizeof stored);
  });
}

double rounded_to(Scalar type, double value) {
  return with_host_type(
      type, [&](auto stored) { return static_cast<double>(static_cast<decltype(stored)>(value)); });
}

}  // namespace clport
