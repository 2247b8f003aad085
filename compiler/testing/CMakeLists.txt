bhv_library(bhv_testing executable.cpp stage.cpp test_services.cpp trace_printer.cpp
            LINKS bhv_runtime bhv_native fmt::fmt)
