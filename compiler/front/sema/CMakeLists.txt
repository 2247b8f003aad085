bhv_library(bhv_sema
  analyze.cpp builtins.cpp call_graph.cpp check_activities.cpp check_behaviors.cpp check_calls.cpp
  check_conversions.cpp check_declarations.cpp check_expressions.cpp check_names.cpp check_operators.cpp
  check_statements.cpp check_tasks.cpp check_tests.cpp declare.cpp graph.cpp modules.cpp
  parse_cache.cpp symbols.cpp type_table.cpp variants.cpp
  LINKS bhv_model bhv_stdlib bhv_syntax)
