#include <iostream>

#include "model/document_file.hpp"
#include "tests/report/samples.hpp"

int main() { std::cout << clport::document_to_json(clport::test::long_run(50'000)); }
