set(here "${CMAKE_CURRENT_SOURCE_DIR}")
if(NOT BHV_JIT)
  bhv_add_test(NAME aot.without_llvm COMMAND "${here}/without_llvm.sh" "$<TARGET_FILE:bhv>")
  return()
endif()

# The stand-in comes before the libraries, so the linker takes nothing from LLVM. That saves a second build.
add_executable(bhv_without_llvm "$<TARGET_OBJECTS:bhv>" "${PROJECT_SOURCE_DIR}/compiler/back/native/absent.cpp")
bhv_configure(bhv_without_llvm)
target_link_libraries(bhv_without_llvm PRIVATE "$<TARGET_PROPERTY:bhv,LINK_LIBRARIES>")
add_dependencies(bhv_without_llvm bhv)
bhv_add_test(NAME aot.without_llvm COMMAND "${here}/without_llvm.sh" "$<TARGET_FILE:bhv_without_llvm>")

bhv_add_test(NAME aot.command COMMAND "${here}/command.sh" "$<TARGET_FILE:bhv>" "${LLVM_TOOLS_BINARY_DIR}")
bhv_add_test(NAME aot.targets SLOW COMMAND "${here}/targets.sh" "$<TARGET_FILE:bhv>" "${LLVM_TOOLS_BINARY_DIR}")

bhv_test_suite(aot_tests load_test.cpp LINKS bhv::runtime)
bhv_add_behaviors(aot_tests SOURCES ../platforms/echo.bhv AOT)
if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  target_sources(aot_tests PRIVATE denied_memory_test.cpp)
  target_link_libraries(aot_tests PRIVATE bhv::jit)
endif()
