bhv_library(bhv_lower active_list.cpp activities.cpp behaviors.cpp builtins.cpp expressions.cpp
            field_table.cpp fields.cpp inlining.cpp keys.cpp kinds.cpp lower.cpp lowering.cpp passes.cpp places.cpp plan.cpp
            planner.cpp rules.cpp
            scalars.cpp schema.cpp statements.cpp tables.cpp task_lists.cpp test_code.cpp walks.cpp
            LINKS bhv_ir bhv_model fmt::fmt)
