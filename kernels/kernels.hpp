#pragma once

#include "support/embedded.hpp"

namespace clport {

// The templates, suites and faults of this folder, named relative to it.
std::span<const EmbeddedFile> kernel_files();

}  // namespace clport
