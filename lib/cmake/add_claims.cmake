# Read by CTest, with `program` and `effort` set.
execute_process(COMMAND ${program} verify --list --json OUTPUT_VARIABLE json RESULT_VARIABLE status)
if(NOT status EQUAL 0)
  add_test(${program} ${program} verify --list)  # which fails, and says why
  return()
endif()
string(JSON count LENGTH "${json}" claims)
math(EXPR last "${count} - 1")
foreach(index RANGE ${last})
  string(JSON id GET "${json}" claims ${index} id)
  add_test(${id} ${program} verify ${id} --effort ${effort} --timeout 1200)
  set_tests_properties(${id} PROPERTIES LABELS claim SKIP_RETURN_CODE 3)
endforeach()
