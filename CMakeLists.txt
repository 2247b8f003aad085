cmake_minimum_required(VERSION 3.25)
project(bhv VERSION 0.1.0 LANGUAGES C CXX)

option(BHV_COMPILER "Build the compiler and the bhv program (needs ANTLR, CLI11 and fmt)" ON)
option(BHV_JIT "Build the JIT library (needs LLVM)" ON)
option(BHV_TESTS "Build the tests, examples and benchmarks (needs GoogleTest)" ${PROJECT_IS_TOP_LEVEL})
option(BHV_WERROR "Treat warnings as errors" OFF)

include(cmake/Settings.cmake)

add_subdirectory(vm)
add_subdirectory(runtime)
if(BHV_COMPILER)
  add_subdirectory(compiler)
endif()
if(BHV_TESTS AND BHV_COMPILER)
  enable_testing()
  add_subdirectory(tests)
endif()
