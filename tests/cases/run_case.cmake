# Runs the tests of the file CASE with the program BHV on BACKEND. If a .trace stands beside the file, its first
# test must print exactly that, from source and from bytecode. Files that it writes start with the path SCRATCH.

# Sets `printed` to the standard output.
function(run_bhv)
  execute_process(COMMAND "${BHV}" ${ARGN} RESULT_VARIABLE status OUTPUT_VARIABLE output ERROR_VARIABLE errors)
  if(NOT status EQUAL 0)
    list(JOIN ARGN " " arguments)
    message(NOTICE "${output}${errors}")
    message(FATAL_ERROR "bhv ${arguments}: exit status ${status}")
  endif()
  set(printed "${output}" PARENT_SCOPE)
endfunction()

run_bhv(test "${CASE}" --backend ${BACKEND})
if(NOT printed MATCHES "\n[1-9][0-9]* passed, 0 failed\n$")
  message(FATAL_ERROR "${CASE} has no test")
endif()

# The optimizer changes nothing that can be seen, not even the explanations.
if(BACKEND STREQUAL "vm")
  run_bhv(test "${CASE}" -O0)
  run_bhv(run "${CASE}" -O0)
  set(unoptimized "${printed}")
  run_bhv(run "${CASE}")
  if(NOT printed STREQUAL unoptimized)
    message(FATAL_ERROR "${CASE} prints another trace with -O0")
  endif()
endif()

cmake_path(REPLACE_EXTENSION CASE .trace OUTPUT_VARIABLE trace)
if(NOT EXISTS "${trace}")
  return()
endif()
file(READ "${trace}" expected)
run_bhv(build "${CASE}" --with-tests -o "${SCRATCH}.bhc")
foreach(program "${CASE}" "${SCRATCH}.bhc")
  run_bhv(run "${program}" --backend ${BACKEND} --show actions,log)
  if(NOT printed STREQUAL expected)
    file(WRITE "${SCRATCH}.trace" "${printed}")
    execute_process(COMMAND diff -u "${trace}" "${SCRATCH}.trace")
    message(FATAL_ERROR "${program} prints ${SCRATCH}.trace, not ${trace}")
  endif()
endforeach()
