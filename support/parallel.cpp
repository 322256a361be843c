#include "support/parallel.hpp"

#include <sched.h>

#include <future>
#include <vector>

namespace clport {

unsigned usable_cores() {
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof allowed, &allowed) != 0) return 1;
  return static_cast<unsigned>(CPU_COUNT(&allowed));
}

void on_threads(std::size_t count, const std::function<void()>& body) {
  std::vector<std::future<void>> running(count);
  for (auto& thread : running) thread = std::async(std::launch::async, body);
  for (auto& thread : running) thread.get();
}

}  // namespace clport
