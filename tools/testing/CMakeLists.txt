bhv_library(bhv_testing executable.cpp runner.cpp stage.cpp stage_levels.cpp stage_patch.cpp test_services.cpp trace_printer.cpp
            LINKS bhv_runtime bhv_native fmt::fmt)
bhv_library(bhv_test_reports coverage.cpp coverage_report.cpp junit.cpp LINKS bhv_format)
