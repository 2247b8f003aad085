# What `cmake --install` installs. A game sees one archive for each part, not the stages behind it.

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(package_folder "${CMAKE_INSTALL_LIBDIR}/cmake/bhv")

# The project's own static libraries that a target needs, itself included.
function(bhv_collect_stages target result)
  set(stages "")
  set(waiting ${target})
  while(waiting)
    list(POP_FRONT waiting stage)
    if(stage MATCHES "^bhv_" AND TARGET ${stage} AND NOT stage IN_LIST stages)
      list(APPEND stages ${stage})
      get_property(links TARGET ${stage} PROPERTY LINK_LIBRARIES)
      list(APPEND waiting ${links})
    endif()
  endwhile()
  set(${result} ${stages} PARENT_SCOPE)
endfunction()

# Installs NAME.pc. Its paths are relative, so the tree can be moved.
function(bhv_install_pkg_config name description requires cflags libs)
  set(folder "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig")
  file(RELATIVE_PATH to_headers "${folder}" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
  list(JOIN libs " " libs)
  configure_file("${CMAKE_CURRENT_FUNCTION_LIST_DIR}/bhv.pc.in" "package/${name}.pc" @ONLY)
  install(FILES "${PROJECT_BINARY_DIR}/package/${name}.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
endfunction()

# bhv_install_part(PART NAME DESCRIPTION [libraries...]): bhv_PART and its stages become bhv::PART, the archive
# NAME and NAME.pc. `libraries` are the system's, by name.
function(bhv_install_part part name description)
  bhv_collect_stages(bhv_${part} stages)
  set(archive bhv_${part}_archive)
  add_library(${archive} STATIC)
  list(TRANSFORM ARGN PREPEND -l OUTPUT_VARIABLE flags)
  if(part STREQUAL "runtime")
    set(requires "")
    set(flags ${math_flag})
    target_link_libraries(${archive} INTERFACE ${math_flag})
    target_compile_features(${archive} INTERFACE ${cxx_header_features})
  else()
    set(requires bhv)
    if(NOT part MATCHES "^(recorder|reflection|transfer)$")
      list(APPEND flags ${cxx_flags})
    endif()
    list(REMOVE_ITEM stages bhv_runtime bhv_vm)
    if(part STREQUAL "link")
      set(requires bhv-recorder)
      list(REMOVE_ITEM stages bhv_recorder)
      target_link_libraries(${archive} INTERFACE bhv_recorder_archive ${flags})
    endif()
    target_link_libraries(${archive} INTERFACE bhv_runtime_archive)
  endif()
  foreach(stage IN LISTS stages)
    target_sources(${archive} PRIVATE "$<TARGET_OBJECTS:${stage}>")
    add_dependencies(${archive} ${stage})
  endforeach()
  set_target_properties(${archive} PROPERTIES OUTPUT_NAME ${name} EXPORT_NAME ${part} LINKER_LANGUAGE CXX
                        ARCHIVE_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/package")
  install(TARGETS ${archive} EXPORT bhv-${part} INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
  install(EXPORT bhv-${part} NAMESPACE bhv:: FILE ${part}.cmake DESTINATION "${package_folder}")
  bhv_install_pkg_config(${name} "${description}" "${requires}" "" "-l${name};${flags}")
endfunction()

install(DIRECTORY "${PROJECT_SOURCE_DIR}/include/" TYPE INCLUDE)
bhv_install_part(runtime bhv "Runs the behavior of game characters")
bhv_install_part(recorder bhv-recorder "Records what game characters do and why")
bhv_install_part(reflection bhv-reflection "Describes a bhv program to bindings and inspectors")
bhv_install_part(transfer bhv-transfer "Moves game characters from one world to another")
if(TARGET bhv_link)
  set(sockets "")
  if(WIN32)
    set(sockets ws2_32)
  endif()
  bhv_install_part(link bhv-link "Lets the editor debug a running game" ${sockets})
endif()

if(TARGET bhv_runtime_shared)
  install(TARGETS bhv_runtime_shared EXPORT bhv-runtime INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
  bhv_install_pkg_config(bhv-shared "The bhv runtime as a shared library" "" -DBHV_SHARED -lbhv-shared)
endif()

if(BHV_JIT)
  # An installed JIT uses LLVM's shared library: a game then needs neither LLVM's CMake package nor its headers.
  set(jit_libraries LLVM-${LLVM_VERSION_MAJOR})
  bhv_install_part(jit bhv-jit "Compiles bhv programs to native code while a game runs" ${jit_libraries})
endif()

if(TARGET bhv_compiler)
  set(compiler_libraries antlr4-runtime fmt utf8proc)
  bhv_install_part(compiler bhv-compiler "Compiles bhv source inside a game's editor" ${compiler_libraries})
endif()

if(BHV_COMPILER)
  install(TARGETS bhv EXPORT bhv-program)
  install(EXPORT bhv-program NAMESPACE bhv:: FILE program.cmake DESTINATION "${package_folder}")
  install(DIRECTORY "${PROJECT_SOURCE_DIR}/docs/" TYPE DOC)
endif()

configure_file("${CMAKE_CURRENT_LIST_DIR}/bhvConfig.cmake.in" package/bhvConfig.cmake @ONLY)
write_basic_package_version_file("${PROJECT_BINARY_DIR}/package/bhvConfigVersion.cmake"
                                 COMPATIBILITY SameMajorVersion)
install(FILES "${PROJECT_BINARY_DIR}/package/bhvConfig.cmake"
              "${PROJECT_BINARY_DIR}/package/bhvConfigVersion.cmake"
              "${CMAKE_CURRENT_LIST_DIR}/bhvBehaviors.cmake"
        DESTINATION "${package_folder}")
