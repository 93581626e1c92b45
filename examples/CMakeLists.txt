# Built with the tests, so that the example gets the project's warnings and clang-tidy knows its flags.
add_executable(xray_handler xray/program/adapter.cpp xray/program/handler.cpp)
