# Read by CTest, with `program` and `effort` set.
execute_process(COMMAND ${program} test ${effort} OUTPUT_VARIABLE lines RESULT_VARIABLE status)
if(NOT status EQUAL 0)
  add_test(zoo ${program} test ${effort})  # which fails, and says why
endif()
string(REGEX MATCHALL "[^\n]+" names "${lines}")
foreach(name IN LISTS names)
  add_test(zoo.${name} ${program} test ${effort} ${name})
  if(name MATCHES "^distance")  # one is slow under the sanitizers, and must not start last
    set_tests_properties(zoo.${name} PROPERTIES COST 50)
  endif()
endforeach()
