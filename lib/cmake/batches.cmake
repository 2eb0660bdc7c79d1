# Most of a file's time goes into parsing Eigen and instantiating the same templates as its
# neighbours. So the files of a folder, with those of its `detail`, compile as one.
option(BAYESCHECK_BATCH "Compile each folder as one file" ON)

function(batch_by_folder target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${BAYESCHECK_BATCH} UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${target} SOURCES)
  list(FILTER sources EXCLUDE REGEX "\\$<")  # the generated file of a suite
  foreach(source IN LISTS sources)
    cmake_path(ABSOLUTE_PATH source)
    cmake_path(RELATIVE_PATH source BASE_DIRECTORY ${PROJECT_SOURCE_DIR} OUTPUT_VARIABLE folder)
    string(REGEX REPLACE "^lib/(bayescheck/)?|(/detail)?/[^/]*$" "" folder ${folder})
    string(MAKE_C_IDENTIFIER ${folder} group)
    set_property(SOURCE ${source} PROPERTY UNITY_GROUP ${group})
  endforeach()
endfunction()
