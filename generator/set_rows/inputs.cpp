#include <cmath>
#include <numeric>

#include "generator/set_rows/set_rows.hpp"
#include "support/hash.hpp"

namespace clport::set_rows {
namespace {

// Distinct destination rows for each plane of indices. Padding holds an index that names no row.
Bytes shuffled_indices(const Problem& problem, std::uint64_t seed) {
  const Tensor& tensor = problem.indices;
  Bytes bytes(tensor.size(), '\xff');
  std::vector<std::uint32_t> rows(problem.destination.extents[0]);
  std::iota(rows.begin(), rows.end(), 0);
  std::uint64_t draw = 0;
  for (std::uint64_t volume = 0; volume < tensor.extents[2]; ++volume) {
    for (std::uint64_t plane = 0; plane < tensor.extents[1]; ++plane) {
      for (std::uint64_t row = 0; row < tensor.extents[0]; ++row) {
        std::swap(rows[row], rows[row + random_bits(seed, draw++) % (rows.size() - row)]);
        store_scalar(problem.index_type, rows[row], &bytes[tensor.at(row, plane, volume)]);
      }
    }
  }
  return bytes;
}

// Ties of f16 and bf16 either way, f16's subnormals, and the last value that stays finite in f16.
double edge_of_conversion(std::uint64_t bits) {
  constexpr std::array kEdges{0.0,        1 + 0x1p-11,       1 + 0x3p-11, 1 + 0x1p-8,
                              1 + 0x3p-8, 2 - 0x1p-12,       0x1p-24,     0x1p-25,
                              0x3p-25,    0x1p-14 - 0x1p-25, 65504.0,     65519.0};
  const double edge = kEdges.at((bits >> 1U) % kEdges.size());
  return (bits & 1U) != 0 && edge != 0 ? -edge : edge;
}

// Runs that are zero, flat, or on a coarse grid that gives equal extremes and tied codes.
double edge_of_quantising(std::uint64_t seed, std::uint64_t index) {
  const std::uint64_t kind = random_bits(~seed, index / (2 * kQuantBlock)) % 4;
  if (kind < 2) return -0.75 * static_cast<double>(kind);
  const std::uint64_t levels = kind == 2 ? 16 : 2;
  return static_cast<double>(random_bits(seed, index) % (2 * levels + 1)) /
             static_cast<double>(levels) -
         1;
}

Bytes edge_values(const Problem& problem, std::uint64_t seed) {
  Bytes bytes(problem.source.size(), '\0');
  const std::size_t step = size_of(problem.source_type);
  for (std::uint64_t index = 0; index < bytes.size() / step; ++index) {
    const double value = problem.format.is_quantised()
                             ? edge_of_quantising(seed, index)
                             : edge_of_conversion(random_bits(seed, index));
    store_scalar(problem.source_type, value, &bytes[index * step]);
  }
  return bytes;
}

}  // namespace

Inputs draw_inputs(const Problem& problem, std::uint64_t seed) {
  const std::uint64_t source_seed = random_bits(seed, 0);
  Data source{problem.source.size(), Seeded{problem.source_type, source_seed}};
  if (problem.edge_values)
    source.recipe = Computed{[=] { return edge_values(problem, source_seed); }};
  const Computed indices{[=] { return shuffled_indices(problem, random_bits(seed, 1)); }};
  // The same for every instance, so that one given another's rows is recognised; and unlike any
  // source value.
  const Seeded filler = problem.format.is_quantised() ? Seeded{Scalar::kU8, 0, 0, 255}
                                                      : Seeded{problem.format.type, 0, 3, 4};
  return {source, {problem.indices.size(), indices}, {problem.destination.size(), filler}};
}

}  // namespace clport::set_rows
