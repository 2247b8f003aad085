# bhv_add_behaviors(), for games. docs/packaging.md describes it.

set(BHV_EXECUTABLE "" CACHE FILEPATH "The bhv program that bhv_add_behaviors runs; empty to find one")
set(BHV_TARGET_TRIPLE "" CACHE STRING "The target of ahead-of-time code; empty for the compiler's own")

# A bhv that runs on the machine that builds.
function(_bhv_find_program result)
  if(BHV_EXECUTABLE)
    set(program "${BHV_EXECUTABLE}")
  elseif(TARGET bhv::bhv AND NOT CMAKE_CROSSCOMPILING)
    set(program "$<TARGET_FILE:bhv::bhv>")
  else()
    find_program(BHV_FOUND_EXECUTABLE bhv NO_CMAKE_FIND_ROOT_PATH)
    mark_as_advanced(BHV_FOUND_EXECUTABLE)
    set(program "${BHV_FOUND_EXECUTABLE}")
  endif()
  if(NOT program OR (BHV_EXECUTABLE AND NOT EXISTS "${BHV_EXECUTABLE}"))
    message(FATAL_ERROR "bhv_add_behaviors needs a bhv program that runs on this machine. "
                        "Put one on the PATH, or set BHV_EXECUTABLE to its full path.")
  endif()
  set(${result} "${program}" PARENT_SCOPE)
endfunction()

# The last `--target=X` or `-target X` among the options that the target's sources are compiled with.
function(_bhv_triple_in_flags result target language)
  string(TOUPPER "${CMAKE_BUILD_TYPE}" config)
  get_property(options TARGET ${target} PROPERTY COMPILE_OPTIONS)
  string(REPLACE "SHELL:" "" options "${options}")
  string(JOIN " " flags "" "${CMAKE_${language}_COMPILER_ARG1}" "${CMAKE_${language}_FLAGS}"
         "${CMAKE_${language}_FLAGS_${config}}" ${options})
  if(" ${flags}" MATCHES ".* (--target=|-target +)[\"']?([A-Za-z0-9_.-]+)")
    set(${result} "${CMAKE_MATCH_2}" PARENT_SCOPE)
  else()
    set(${result} "" PARENT_SCOPE)
  endif()
endfunction()

function(_bhv_find_triple result target language)
  _bhv_triple_in_flags(from_flags ${target} ${language})
  list(LENGTH CMAKE_OSX_ARCHITECTURES apple_count)
  if(BHV_TARGET_TRIPLE)
    set(triple "${BHV_TARGET_TRIPLE}")
  elseif(from_flags)
    set(triple "${from_flags}")
  elseif(CMAKE_${language}_COMPILER_TARGET)
    set(triple "${CMAKE_${language}_COMPILER_TARGET}")
  elseif(EMSCRIPTEN)
    set(triple wasm32-unknown-emscripten)
  elseif(MSVC)
    string(REPLACE x64 x86_64 processor "${CMAKE_${language}_COMPILER_ARCHITECTURE_ID}")
    string(TOLOWER "${processor}-pc-windows-msvc" triple)
  elseif(apple_count EQUAL 0 AND (NOT APPLE OR NOT CMAKE_CROSSCOMPILING))
    execute_process(COMMAND "${CMAKE_${language}_COMPILER}" -dumpmachine
                    OUTPUT_VARIABLE triple OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
  else()
    set(triple "")
  endif()
  if(NOT triple)
    message(FATAL_ERROR "bhv_add_behaviors cannot tell the compiler's target. Set BHV_TARGET_TRIPLE.")
  endif()
  if(CMAKE_OSX_DEPLOYMENT_TARGET)
    # As in Clang, a version of macOS or iOS in the triple wins. One of Darwin is only the build machine's.
    if(CMAKE_SYSTEM_NAME STREQUAL "iOS")
      string(REGEX REPLACE "-darwin[0-9.]*" "-ios" triple "${triple}")
    else()
      string(REGEX REPLACE "-darwin[0-9.]*" "-macos" triple "${triple}")
    endif()
    string(REGEX REPLACE "-(macosx?|ios)(-|$)" "-\\1${CMAKE_OSX_DEPLOYMENT_TARGET}\\2" triple "${triple}")
  endif()
  set(${result} "${triple}" PARENT_SCOPE)
endfunction()

function(bhv_add_behaviors target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "AOT;STRIP" "BIND;OUTPUT_DIRECTORY" "SOURCES;IMPORT_PATHS")
  if(NOT TARGET "${target}")
    message(FATAL_ERROR "bhv_add_behaviors: there is no target `${target}`")
  elseif(arg_UNPARSED_ARGUMENTS OR arg_KEYWORDS_MISSING_VALUES OR NOT arg_SOURCES)
    message(FATAL_ERROR "usage: bhv_add_behaviors(TARGET SOURCES FILE... [AOT] [BIND h|hpp] [STRIP] "
                        "[IMPORT_PATHS FOLDER...] [OUTPUT_DIRECTORY FOLDER])")
  elseif(DEFINED arg_BIND AND NOT arg_BIND MATCHES "^(h|hpp)$")
    message(FATAL_ERROR "bhv_add_behaviors: BIND takes h or hpp, not `${arg_BIND}`")
  endif()

  _bhv_find_program(bhv)
  if(arg_AOT)
    if(CMAKE_C_COMPILER_LOADED)
      set(language C)
    else()
      set(language CXX)
    endif()
    _bhv_find_triple(triple ${target} ${language})
  endif()
  set(imports "")
  foreach(folder IN LISTS arg_IMPORT_PATHS)
    cmake_path(ABSOLUTE_PATH folder NORMALIZE)
    list(APPEND imports -I "${folder}")
  endforeach()
  set(strip "")
  if(arg_STRIP)
    set(strip --strip)
  endif()
  set(generated "${CMAKE_CURRENT_BINARY_DIR}/${target}.behaviors")
  # A rule's output cannot depend on a target, as $<TARGET_FILE_DIR:game> does. So the bytecode for such a folder
  # is compiled elsewhere, and copied. Only then is it known whether the folder is relative.
  if(arg_OUTPUT_DIRECTORY MATCHES "\\$<TARGET_")
    set(shipped "${arg_OUTPUT_DIRECTORY}")
    set(compiled "${generated}")
  else()
    set(shipped "${CMAKE_CURRENT_BINARY_DIR}")
    if(DEFINED arg_OUTPUT_DIRECTORY)
      cmake_path(APPEND shipped "${arg_OUTPUT_DIRECTORY}")
    endif()
    set(compiled "${shipped}")
  endif()

  foreach(source IN LISTS arg_SOURCES)
    cmake_path(ABSOLUTE_PATH source NORMALIZE)
    cmake_path(GET source STEM LAST_ONLY name)
    string(REGEX REPLACE "[^A-Za-z0-9]" "_" identifier "${name}")
    cmake_path(SET bytecode NORMALIZE "${compiled}/${name}.bhc")
    cmake_path(SET destination NORMALIZE "${shipped}/${name}.bhc")
    cmake_path(ABSOLUTE_PATH destination BASE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
    get_property(taken GLOBAL PROPERTY BHV_BYTECODE_FILES)
    if(TARGET ${target}_behaviors_${identifier})
      message(FATAL_ERROR "bhv_add_behaviors: `${target}` already has a program called `${identifier}`; "
                          "rename ${source}")
    elseif(destination IN_LIST taken)
      message(FATAL_ERROR "bhv_add_behaviors: ${destination} would be made twice; give another OUTPUT_DIRECTORY")
    endif()
    set_property(GLOBAL APPEND PROPERTY BHV_BYTECODE_FILES "${destination}")

    # Only this rule knows the imports. The others follow the bytecode.
    add_custom_command(
      OUTPUT "${bytecode}"
      COMMAND "${CMAKE_COMMAND}" -E make_directory "${compiled}" "${generated}"
      COMMAND "${bhv}" build "${source}" ${imports} ${strip} -o "${bytecode}" --depfile "${generated}/${name}.d"
      DEPENDS "${source}" "${bhv}"
      DEPFILE "${generated}/${name}.d"
      COMMENT "Compiling ${name}.bhv"
      VERBATIM)
    set(outputs "${bytecode}")
    if(arg_AOT)
      set(object "${generated}/${name}${CMAKE_${language}_OUTPUT_EXTENSION}")
      add_custom_command(
        OUTPUT "${object}"
        COMMAND "${bhv}" build "${bytecode}" --emit object --target "${triple}" -o "${object}"
        DEPENDS "${bytecode}"
        COMMENT "Compiling ${name}.bhc for ${triple}"
        VERBATIM)
      target_sources(${target} PRIVATE "${object}")
      list(APPEND outputs "${object}")
    endif()
    if(arg_BIND)
      set(header "${generated}/${name}.${arg_BIND}")
      # An unchanged header keeps its date, so it cannot say when this last ran.
      add_custom_command(
        OUTPUT "${header}.stamp"
        BYPRODUCTS "${header}"
        COMMAND "${bhv}" bind "${source}" ${imports} -o "${header}"
        COMMAND "${CMAKE_COMMAND}" -E touch "${header}.stamp"
        DEPENDS "${bytecode}"
        COMMENT "Writing ${name}.${arg_BIND}"
        VERBATIM)
      target_include_directories(${target} PRIVATE "${generated}")
      list(APPEND outputs "${header}.stamp")
    endif()
    set(copy "")
    if(NOT compiled STREQUAL shipped)
      set(copy COMMAND "${CMAKE_COMMAND}" -E make_directory "${shipped}"
               COMMAND "${CMAKE_COMMAND}" -E copy_if_different "${bytecode}" "${shipped}")
    endif()
    # A target of their own lets the rules serve a game that is defined in another folder.
    add_custom_target(${target}_behaviors_${identifier} ${copy} DEPENDS ${outputs} VERBATIM)
    add_dependencies(${target} ${target}_behaviors_${identifier})
  endforeach()
endfunction()
