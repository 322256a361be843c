#include "tests/cli/project.hpp"
