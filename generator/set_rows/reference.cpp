#include <cmath>

#include "generator/set_rows/set_rows.hpp"

namespace clport::set_rows {
namespace {

// Calls `written` with the source values of each destination row that an index names, and `kept`
// with the earlier bytes of each other row, in the destination's order.
template <typename Written, typename Kept>
void for_each_row(const Problem& problem, const Inputs& inputs, Written written, Kept kept) {
  const Bytes source = inputs.source.materialise();
  const Bytes indices = inputs.indices.materialise();
  const Bytes before = inputs.destination.materialise();
  const Tensor& destination = problem.destination;
  std::vector<double> values(problem.columns);
  for (std::uint64_t number = 0; number < destination.extents[1] * destination.extents[2];
       ++number) {
    const std::uint64_t plane = number % destination.extents[1];
    const std::uint64_t volume = number / destination.extents[1];
    std::vector<const char*> sources(destination.extents[0]);
    for (std::uint64_t row = 0; row < problem.rows(); ++row) {
      const std::uint64_t at = problem.indices.at(row, plane % problem.indices.extents[1],
                                                  volume % problem.indices.extents[2]);
      sources.at(static_cast<std::size_t>(load_scalar(problem.index_type, &indices[at]))) =
          &source[problem.source.at(row, plane, volume)];
    }
    for (std::uint64_t row = 0; row < sources.size(); ++row) {
      if (sources[row] == nullptr) {
        kept(std::string_view(&before[destination.at(row, plane, volume)], destination.row_bytes));
        continue;
      }
      for (std::size_t column = 0; column < values.size(); ++column) {
        values[column] =
            load_scalar(problem.source_type, sources[row] + column * size_of(problem.source_type));
      }
      written(values);
    }
  }
}

ExactBytes converted_exactly(const Problem& problem, const Inputs& inputs) {
  ExactBytes oracle;
  const auto convert = [&](const std::vector<double>& values) {
    for (const double value : values) {
      oracle.bytes += value_argument(problem.format.type, {value}).bytes;
    }
  };
  for_each_row(problem, inputs, convert, [&](std::string_view row) { oracle.bytes += row; });
  return oracle;
}

// Exact too, but for values that are subnormal in f16.
ElementBounds allowing_flushes(const Problem& problem, const ExactBytes& exact) {
  ElementBounds oracle;
  const Scalar type = problem.format.type;
  for (std::size_t at = 0; at < exact.bytes.size(); at += size_of(type)) {
    const double value = load_scalar(type, &exact.bytes[at]);
    oracle.values.push_back(value);
    oracle.bounds.push_back(std::abs(value) <= kSmallestNormalHalf ? std::abs(value) : 0);
  }
  return oracle;
}

std::int32_t code_in(std::string_view block, const CodeField& field) {
  std::uint32_t code = 0;
  for (std::size_t place = 0; place < field.bits.size(); ++place) {
    const std::uint32_t bit = field.bits[place];
    code |= (static_cast<unsigned char>(block[bit / 8]) >> (bit % 8) & 1U) << place;
  }
  const bool negative = field.is_signed && code >> (field.bits.size() - 1) != 0;
  return static_cast<std::int32_t>(code) - (negative ? 1 << field.bits.size() : 0);
}

AlternativeCodes quantised(const Problem& problem, const Inputs& inputs) {
  AlternativeCodes oracle{problem.format.block_bytes(), code_fields(problem.format)};
  const auto quantise = [&](std::span<const double> values) {
    for (; !values.empty(); values = values.subspan(kQuantBlock)) {
      allow_codes(problem, values.first(kQuantBlock), oracle);
    }
  };
  const auto keep = [&](std::string_view row) {
    for (; !row.empty(); row.remove_prefix(oracle.block_bytes)) {
      for (const CodeField& field : oracle.fields) {
        oracle.lowest.push_back(code_in(row, field));
        oracle.highest.push_back(oracle.lowest.back());
      }
    }
  };
  for_each_row(problem, inputs, quantise, keep);
  return oracle;
}

}  // namespace

std::vector<Oracle> oracles(const Problem& problem, const Inputs& inputs) {
  if (problem.format.is_quantised()) return {quantised(problem, inputs)};
  ExactBytes exact = converted_exactly(problem, inputs);
  // f16 to f16 is a copy of bits.
  const bool converts_halves =
      (problem.source_type == Scalar::kF16) != (problem.format.type == Scalar::kF16);
  if (converts_halves && problem.arithmetic.flushes_halves())
    return {allowing_flushes(problem, exact)};
  return {std::move(exact)};
}

}  // namespace clport::set_rows
