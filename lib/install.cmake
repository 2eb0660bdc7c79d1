# What `cmake --install` and CPack deliver.
include(CMakePackageConfigHelpers)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/bayescheck)

install(TARGETS bayescheck_program)
install(DIRECTORY golden DESTINATION ${CMAKE_INSTALL_DATADIR}/bayescheck
        FILES_MATCHING PATTERN *.json PATTERN generator EXCLUDE)
install(DIRECTORY docs DESTINATION ${CMAKE_INSTALL_DOCDIR} PATTERN __pycache__ EXCLUDE)
install(FILES README.md CHANGELOG.md DESTINATION ${CMAKE_INSTALL_DOCDIR})

install(DIRECTORY lib/bayescheck TYPE INCLUDE FILES_MATCHING PATTERN *.hpp
        PATTERN io EXCLUDE PATTERN suite EXCLUDE PATTERN exact EXCLUDE PATTERN known_faults EXCLUDE
        PATTERN reference EXCLUDE)
install(FILES lib/bayescheck/suite/generators.hpp lib/bayescheck/suite/matchers.hpp
        DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/bayescheck/suite)
foreach(target bayescheck bayescheck_gtest)
  install(TARGETS ${target} EXPORT ${target}-targets INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
  install(EXPORT ${target}-targets NAMESPACE bayescheck:: DESTINATION ${package_folder})
endforeach()
write_basic_package_version_file(bayescheck-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES lib/bayescheck-config.cmake ${PROJECT_BINARY_DIR}/bayescheck-config-version.cmake
        DESTINATION ${package_folder})

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The bayescheck developers")
set(CPACK_PACKAGE_DESCRIPTION "It verifies Wasserstein stability, pCN and the Kalman family, and
finds faults in other samplers, filters and distances.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "gnuplot-nox | gnuplot")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS
    "libeigen3-dev, libfmt-dev, libhwy-dev, libopenblas-pthread-dev, libgmock-dev, librapidcheck-dev")
include(CPack)
