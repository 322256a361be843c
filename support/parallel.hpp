#pragma once

#include <cstddef>
#include <functional>

namespace clport {

// The cores that this process may use.
unsigned usable_cores();

// Runs `body` on `count` threads and waits for them all, then rethrows the first exception.
void on_threads(std::size_t count, const std::function<void()>& body);

}  // namespace clport
