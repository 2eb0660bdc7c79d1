# Read by CTest, with `program` and `effort` set.
execute_process(COMMAND ${program} verify --list --json OUTPUT_VARIABLE json
                COMMAND_ERROR_IS_FATAL ANY)
string(JSON count LENGTH "${json}" claims)
math(EXPR last "${count} - 1")
foreach(index RANGE ${last})
  string(JSON id GET "${json}" claims ${index} id)
  add_test(${id} ${program} verify ${id} --effort ${effort} --timeout 1200)
  set_tests_properties(${id} PROPERTIES LABELS claim SKIP_RETURN_CODE 3)
endforeach()
