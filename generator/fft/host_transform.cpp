#include <kissfft/kissfft.hh>

#include <cmath>
#include <numbers>

#include "generator/fft/fft.hpp"

namespace clport::fft {
namespace {

std::vector<Wide> transformed(const kissfft<long double>& transform,
                              const std::vector<Wide>& line) {
  std::vector<Wide> spectrum(line.size());
  transform.transform(line.data(), spectrum.data());
  return spectrum;
}

// KissFFT takes quadratic time in a prime factor, so large ones go through a convolution.
class LineTransform {
 public:
  explicit LineTransform(std::uint64_t length)
      : length_(length),
        inner_length_(length < kShortestConvolved ? length : transform_length(length)),
        inner_(inner_length_, false) {
    if (inner_length_ == length) return;
    chirp_ = chirp(length);
    filter_ = chirp_filter(length);
  }

  std::vector<Wide> operator()(std::vector<Wide> line) const {
    if (inner_length_ == length_) return transformed(inner_, line);
    for (std::size_t k = 0; k < length_; ++k) line[k] *= chirp_[k];
    line.resize(inner_length_);
    line = transformed(inner_, line);
    for (std::size_t k = 0; k < inner_length_; ++k) line[k] = std::conj(line[k] * filter_[k]);
    line = transformed(inner_, line);
    line.resize(length_);
    for (std::size_t k = 0; k < length_; ++k) line[k] = std::conj(line[k]) * chirp_[k];
    return line;
  }

 private:
  static constexpr std::uint64_t kShortestConvolved = 128;

  std::uint64_t length_;
  std::uint64_t inner_length_;
  kissfft<long double> inner_;
  std::vector<Wide> chirp_, filter_;
};

}  // namespace

Wide root_of_unity(std::uint64_t power, std::uint64_t order) {
  const long double turns =
      static_cast<long double>(power % order) / static_cast<long double>(order);
  return std::polar(1.0L, -2 * std::numbers::pi_v<long double> * turns);
}

std::vector<Wide> chirp(std::uint64_t length) {
  std::vector<Wide> values(length);
  for (std::uint64_t k = 0; k < length; ++k) values[k] = root_of_unity(k * k, 2 * length);
  return values;
}

std::vector<Wide> chirp_filter(std::uint64_t length) {
  const std::uint64_t padded = transform_length(length);
  const std::vector<Wide> values = chirp(length);
  std::vector<Wide> wrapped(padded);
  for (std::uint64_t k = 0; k < length; ++k) {
    wrapped[k] = std::conj(values[k]) / static_cast<long double>(padded);
    wrapped[(padded - k) % padded] = wrapped[k];
  }
  return transformed(kissfft<long double>(padded, false), wrapped);
}

void transform_lines(std::vector<Wide>& values, std::uint64_t length, std::uint64_t step) {
  if (length == 1) return;
  const LineTransform transform(length);
  std::vector<Wide> line(length);
  for (std::uint64_t number = 0; number < values.size() / length; ++number) {
    const std::uint64_t first = number / step * step * length + number % step;
    for (std::uint64_t k = 0; k < length; ++k) line[k] = values[first + k * step];
    line = transform(std::move(line));
    for (std::uint64_t k = 0; k < length; ++k) values[first + k * step] = line[k];
  }
}

}  // namespace clport::fft
