# Where the folders are relative, the pkg-config file and the CMake package find the rest from where
# they lie, so the prefix can be chosen at installation and moved afterwards.
include(CMakePackageConfigHelpers)

set(PC_PREFIX "${CMAKE_INSTALL_PREFIX}")
if(NOT IS_ABSOLUTE "${CMAKE_INSTALL_LIBDIR}")
  file(RELATIVE_PATH up "/${CMAKE_INSTALL_LIBDIR}/pkgconfig" /)
  string(REGEX REPLACE "/$" "" PC_PREFIX "\${pcfiledir}/${up}")
endif()
foreach(folder LIBDIR INCLUDEDIR)
  set(PC_${folder} "${CMAKE_INSTALL_${folder}}")
  if(NOT IS_ABSOLUTE "${PC_${folder}}")
    string(PREPEND PC_${folder} "\${prefix}/")
  endif()
endforeach()
configure_file(cmake/scalarmult.pc.in scalarmult.pc @ONLY)

write_basic_package_version_file(scalarmultConfigVersion.cmake COMPATIBILITY SameMajorVersion)
set(PACKAGE "${CMAKE_INSTALL_LIBDIR}/cmake/scalarmult")
install(TARGETS scalarmult scalarmult_static EXPORT scalarmultConfig)
install(FILES include/scalarmult.h TYPE INCLUDE)
install(FILES "${PROJECT_BINARY_DIR}/scalarmult.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
install(FILES "${PROJECT_BINARY_DIR}/scalarmultConfigVersion.cmake" DESTINATION "${PACKAGE}")
install(EXPORT scalarmultConfig NAMESPACE scalarmult:: DESTINATION "${PACKAGE}")
