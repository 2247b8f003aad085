# A change of a module compiles only the generated file, which includes next to nothing.
file(GLOB modules CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/stdlib/*.bhv")
set(generated "${CMAKE_CURRENT_BINARY_DIR}/generated/modules.cpp")
add_custom_command(
  OUTPUT "${generated}"
  COMMAND "${CMAKE_COMMAND}" "-DMODULES=${modules}" "-DOUTPUT=${generated}" -P "${CMAKE_CURRENT_SOURCE_DIR}/embed.cmake"
  DEPENDS ${modules} embed.cmake
  COMMENT "Embedding the standard library"
  VERBATIM)
bhv_library(bhv_stdlib "${generated}")
