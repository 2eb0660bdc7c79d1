# The three layers of docs/developing.md.

function(sources_in variable)
  list(TRANSFORM ARGN APPEND /*.cpp)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${ARGN})
  set(${variable} ${sources} PARENT_SCOPE)
endfunction()

# A library that users link as bayescheck::NAME.
function(add_public_library target name)
  add_library(${target} STATIC ${ARGN})
  add_library(bayescheck::${name} ALIAS ${target})
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${name})
  batch_by_folder(${target})
endfunction()

# 1. The compact library.
set(folders core measure transport stability mcmc filter models)
list(TRANSFORM folders PREPEND bayescheck/)
sources_in(numerics_sources ${folders})
add_public_library(bayescheck_numerics numerics ${numerics_sources})
target_include_directories(bayescheck_numerics PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>)
target_compile_features(bayescheck_numerics PUBLIC cxx_std_20)
target_compile_definitions(bayescheck_numerics  # core/types.hpp says why
  PUBLIC EIGEN_MAX_ALIGN_BYTES=64 EIGEN_MAX_STATIC_ALIGN_BYTES=64)
target_link_libraries(bayescheck_numerics PUBLIC Eigen3::Eigen PRIVATE bayescheck::lapacke)

# 2. The checks, free of test frameworks.
sources_in(check_sources bayescheck/stats bayescheck/check)
add_public_library(bayescheck bayescheck ${check_sources})
target_link_libraries(bayescheck PUBLIC bayescheck_numerics)

foreach(target IN ITEMS bayescheck_numerics bayescheck)
  target_link_libraries(${target}
    PRIVATE $<BUILD_INTERFACE:Boost::headers> fmt::fmt Threads::Threads)
  set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  target_compile_options(${target} PRIVATE -fno-semantic-interposition)
endforeach()

# 3. The suite. First the matchers and generators, for users' own tests.
if(TARGET GTest::gmock AND TARGET rapidcheck)
  add_public_library(bayescheck_gtest gtest bayescheck/suite/generators.cpp)
  target_link_libraries(bayescheck_gtest PUBLIC bayescheck GTest::gmock rapidcheck)
endif()

# What bayescheck_add_suite links: the runner and the reports, with `verify`, `merge` and `main`.
if(TARGET bayescheck_gtest AND nlohmann_json_FOUND AND CLI11_FOUND AND TARGET bayescheck::nlopt)
  sources_in(suite_sources bayescheck/io bayescheck/report bayescheck/suite cli)
  list(FILTER suite_sources EXCLUDE REGEX "/generators.cpp$|/io/protocol/|/cli/commands/[^/]*$")
  add_public_library(bayescheck_suite suite ${suite_sources})
  target_link_libraries(bayescheck_suite PUBLIC bayescheck_gtest fmt::fmt
    PRIVATE bayescheck::nlopt
            "$<BUILD_INTERFACE:Boost::headers;nlohmann_json::nlohmann_json;CLI11::CLI11>")
  target_compile_definitions(bayescheck_suite PRIVATE BAYESCHECK_VERSION="${PROJECT_VERSION}")
endif()

# An OBJECT library, since the linker would silently drop the commands from a static one.
if(BAYESCHECK_BUILD_PROGRAM)
  sources_in(protocol_sources bayescheck/io/protocol)
  add_library(bayescheck_protocol STATIC ${protocol_sources})
  target_link_libraries(bayescheck_protocol
    PUBLIC bayescheck_suite nlohmann_json::nlohmann_json PRIVATE simdjson::simdjson)
  batch_by_folder(bayescheck_protocol)

  sources_in(command_sources cli/commands)
  add_library(bayescheck_commands OBJECT ${command_sources})
  target_link_libraries(bayescheck_commands PUBLIC bayescheck_protocol)
  batch_by_folder(bayescheck_commands)
endif()
