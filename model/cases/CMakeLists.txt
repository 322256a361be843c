# Cases as files: clport's own format, and piglit's.
clport_library(cases
  SOURCES case_reader.cpp case_writer.cpp data_writer.cpp element_type.cpp expectation_reader.cpp
    image_format.cpp npy.cpp piglit_argument.cpp piglit_reader.cpp piglit_syntax.cpp
    piglit_writer.cpp source_file.cpp stated_values.cpp value_reader.cpp
  PUBLIC clport_model)
