# The tools link bhv_native for the JIT and bhv_object for ahead-of-time code, with or without LLVM.
if(NOT BHV_JIT)
  bhv_library(bhv_native absent.cpp LINKS bhv_runtime)
  add_library(bhv_object ALIAS bhv_native)
  return()
endif()

# The static components start faster than the shared library.
llvm_map_components_to_libnames(jit_libraries orcjit passes nativecodegen)
bhv_game_library(bhv_jit addresses.cpp early_targets.cpp emitter.cpp function_emitter.cpp jit.cpp pipeline.cpp
                 resumption.cpp shortcuts.cpp stubs.cpp LINKS bhv_runtime ${jit_libraries})
target_include_directories(bhv_jit SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
add_library(bhv::jit ALIAS bhv_jit)
add_library(bhv_native ALIAS bhv_jit)

if(BHV_COMPILER)
  llvm_map_components_to_libnames(target_libraries X86CodeGen AArch64CodeGen WebAssemblyCodeGen)
  bhv_library(bhv_object object.cpp targets.cpp LINKS bhv_jit ${target_libraries})
  target_include_directories(bhv_object SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
endif()
