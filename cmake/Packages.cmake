# What `cpack` makes: a .tar.gz, and on Debian a .deb.

set(CPACK_GENERATOR TGZ)
find_program(BHV_DPKG_SHLIBDEPS dpkg-shlibdeps)
if(BHV_DPKG_SHLIBDEPS AND NOT CMAKE_CROSSCOMPILING)
  list(APPEND CPACK_GENERATOR DEB)
endif()
set(CPACK_PACKAGE_VENDOR "The bhv project")
set(CPACK_PACKAGE_CONTACT "The bhv project")
set(CPACK_PACKAGE_FILE_NAME "bhv-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR}")
set(CPACK_PACKAGE_DESCRIPTION "The bhv program, and the libraries and headers that a game links.")
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_SOURCE_IGNORE_FILES "/\\.git" "/node_modules/" "^${PROJECT_SOURCE_DIR}/build[^/]*/")

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# The archives' own needs do not show in any binary, and only some games link them.
set(suggested "")
if(BHV_JIT)
  list(APPEND suggested libllvm${LLVM_VERSION_MAJOR})
endif()
if(BHV_COMPILER)
  list(APPEND suggested libantlr4-runtime-dev libfmt-dev libutf8proc-dev)
endif()
list(JOIN suggested ", " CPACK_DEBIAN_PACKAGE_SUGGESTS)

include(CPack)
