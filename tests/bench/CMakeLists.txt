set(guards "${PROJECT_SOURCE_DIR}/tests/cases/run/guards.bhv")
add_custom_command(
  OUTPUT generated/guards_bytecode.cpp
  COMMAND bhv build "${guards}" -o guards.bhc
  COMMAND "${CMAKE_COMMAND}" -DINPUT=guards.bhc -DOUTPUT=generated/guards_bytecode.cpp -DNAME=guards_bytecode
          -P "${CMAKE_CURRENT_SOURCE_DIR}/embed.cmake"
  DEPENDS bhv "${guards}" embed.cmake
  VERBATIM)

add_executable(bhv-bench bhv_engine.cpp guards_host.cpp main.cpp switch_engine.cpp generated/guards_bytecode.cpp)
bhv_configure(bhv-bench)
target_link_libraries(bhv-bench PRIVATE bhv::runtime bhv::jit CLI11::CLI11 fmt::fmt)
set_target_properties(bhv-bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")

# Only the counts are tested, never the time.
string(CONCAT counts
  [["starts":.39146,34725,63644,52517,8953,15999.,]]
  [["calls":.292857,136927,126676,52517,43139,87399.,]]
  [["cancels":.3990,745,482,0,946,2199.,"waypoint_sum":57256}]])
foreach(engine switch vm jit)
  add_test(NAME bench.guards.${engine} COMMAND bhv-bench guards --engine ${engine} --agents 1000 --repeats 1)
  set_tests_properties(bench.guards.${engine} PROPERTIES PASS_REGULAR_EXPRESSION "${counts}")
endforeach()
