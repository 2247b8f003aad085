bhv_library(bhv_ir builder.cpp busy_points.cpp check.cpp condition_tables.cpp conditions.cpp dead_code.cpp
            editing.cpp evaluate.cpp facts.cpp fold.cpp inline.cpp
            optimize.cpp simplify.cpp sleep.cpp specialize.cpp temporaries.cpp undo.cpp LINKS bhv_source bhv_vm)
