# A shared library of C, C++ and assembly, and a program that uses it, for the test of the compiler driver.
cmake_minimum_required(VERSION 3.16)
project(tally C CXX ASM)

include(CheckSymbolExists)
check_symbol_exists(puts stdio.h HAS_PUTS)
check_symbol_exists(no_such_function stdio.h HAS_NO_SUCH_FUNCTION)
if(NOT HAS_PUTS OR HAS_NO_SUCH_FUNCTION OR NOT "stdc++" IN_LIST CMAKE_CXX_IMPLICIT_LINK_LIBRARIES)
  message(FATAL_ERROR "a probe of the compiler has the wrong result")
endif()

add_library(tally SHARED tally.c shapes.cpp scale.S)
target_compile_definitions(tally PRIVATE FACTOR=3 "GREETING=\"it's a \\\"tally\\\"\"")

add_executable(main main.cpp)
target_precompile_headers(main PRIVATE tally.h)
target_link_libraries(main tally)
