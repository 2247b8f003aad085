if(NOT BHV_JIT)
  bhv_library(bhv_native absent.cpp LINKS bhv_runtime)
  return()
endif()

# LLVM's package only accepts a request for its exact minor version.
find_package(LLVM 19.1 CONFIG REQUIRED)

# The static components start faster than the shared library.
llvm_map_components_to_libnames(llvm_libraries orcjit passes nativecodegen)
bhv_game_library(bhv_jit emitter.cpp jit.cpp LINKS bhv_runtime ${llvm_libraries})
target_include_directories(bhv_jit SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
add_library(bhv::jit ALIAS bhv_jit)
add_library(bhv_native ALIAS bhv_jit)
