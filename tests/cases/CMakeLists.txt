# The cases under reject/ are run by the front end's suite.
foreach(folder tests/cases/run tests/cases/language examples)
  file(GLOB cases CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/${folder}/*.bhv")
  cmake_path(GET folder FILENAME group)
  foreach(case IN LISTS cases)
    cmake_path(GET case STEM stem)
    foreach(backend IN LISTS backends)
      set(name "cases.${group}.${stem}.${backend}")
      # The language's cases are large, so LLVM needs seconds for them.
      set(speed "")
      if(group STREQUAL "language" AND backend STREQUAL "jit")
        set(speed SLOW)
      endif()
      bhv_add_test(NAME ${name} ${speed}
        COMMAND "${CMAKE_COMMAND}" "-DBHV=$<TARGET_FILE:bhv>" "-DCASE=${case}" -DBACKEND=${backend}
                "-DSCRATCH=${CMAKE_CURRENT_BINARY_DIR}/${name}" -P "${CMAKE_CURRENT_SOURCE_DIR}/run_case.cmake")
    endforeach()
  endforeach()
endforeach()
