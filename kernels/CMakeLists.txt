clport_library(kernels SOURCES kernels.hpp PUBLIC clport_support)
clport_embed(clport_kernels kernel_files *.mustache *.toml)
