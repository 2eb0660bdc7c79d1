# NLopt's C library. Debian has two packages of CMake files under that name, with different targets.
find_path(BAYESCHECK_NLOPT_FOLDER nlopt.h)
find_library(BAYESCHECK_NLOPT nlopt)
if(BAYESCHECK_NLOPT AND BAYESCHECK_NLOPT_FOLDER AND NOT TARGET bayescheck::nlopt)
  add_library(bayescheck::nlopt INTERFACE IMPORTED GLOBAL)
  target_include_directories(bayescheck::nlopt INTERFACE ${BAYESCHECK_NLOPT_FOLDER})
  target_link_libraries(bayescheck::nlopt INTERFACE ${BAYESCHECK_NLOPT})
endif()
