bhv_library(bhv_sema
  activity_checker.cpp agent_checker.cpp analyze.cpp arguments.cpp behavior_checker.cpp builtins.cpp
  call_checker.cpp call_graph.cpp check_program.cpp damage.cpp declaration_checker.cpp declarer.cpp
  drive_changes.cpp expression_checker.cpp function_checker.cpp graph.cpp instantiator.cpp list_checker.cpp
  match_checker.cpp modules.cpp name_lookup.cpp operators.cpp outcomes.cpp parse_cache.cpp
  placement_rules.cpp rename_checker.cpp rule_checker.cpp scopes.cpp state_checker.cpp statement_checker.cpp
  symbols.cpp task_checker.cpp test_checker.cpp test_patches.cpp type_checker.cpp type_limits.cpp
  type_rules.cpp type_table.cpp variant_checker.cpp
 
  LINKS bhv_model bhv_stdlib bhv_syntax)
