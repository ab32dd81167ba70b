# libscalarmult: the suite's fastest constant-time directories as one library. See docs/library.md.
cmake_minimum_required(VERSION 3.18)
project(scalarmult VERSION 0.2.0 LANGUAGES C
        DESCRIPTION "Constant-time X25519, X448, P-256, P-384 and P-521")
include(GNUInstallDirs)

# This changes only if a program that is already linked would break.
set(ABI_VERSION 0)
if(NOT DEFINED SCALARMULT_CURVES)
  set(SCALARMULT_CURVES "" CACHE STRING "Build only these curves, as x25519;p256. Empty means all.")
endif()
string(COMPARE EQUAL "${CMAKE_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}" IS_TOP_LEVEL)
option(SCALARMULT_PROVIDER "Build the OpenSSL provider, if OpenSSL 3 is found" ${IS_TOP_LEVEL})

get_filename_component(SUITE "${PROJECT_SOURCE_DIR}/../crypto_scalarmult" ABSOLUTE)
include_directories(BEFORE include src "${SUITE}")
include(cmake/flags.cmake)

add_library(scalarmult SHARED)
add_library(scalarmult_static STATIC)
set_target_properties(scalarmult PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${ABI_VERSION})
set_target_properties(scalarmult_static PROPERTIES OUTPUT_NAME scalarmult)
target_compile_definitions(scalarmult PRIVATE EXPORTS)
link_for_loading(scalarmult)
foreach(library scalarmult scalarmult_static)
  add_library(scalarmult::${library} ALIAS ${library})
  target_include_directories(${library} INTERFACE "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>"
                                                  $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
endforeach()

# Each library compiles the public functions for itself, since only the shared one exports them.
function(add_to_both)
  target_sources(scalarmult PRIVATE ${ARGN})
  target_sources(scalarmult_static PRIVATE ${ARGN})
endfunction()

# Code that handles secrets is compiled once.
function(add_part part)
  add_library(${part} OBJECT ${ARGN})
  append_flags(${part} ${SECRET_FLAGS})
  add_to_both($<TARGET_OBJECTS:${part}>)
endfunction()

# Adds to `list` a file that includes `source` after the text `choices`. It lends the object
# its name, and no two members of an archive may have the same.
function(wrap list prefix source choices)
  get_filename_component(name "${source}" NAME)
  set(file "${PROJECT_BINARY_DIR}/${prefix}_${name}")
  file(GENERATE OUTPUT "${file}" CONTENT "${choices}\n#include \"${source}\"\n")
  # Assembly too goes to the C compiler, so that it gets the same launcher, target and flags.
  set_source_files_properties("${file}" PROPERTIES LANGUAGE C)
  set(${list} ${${list}} "${file}" PARENT_SCOPE)
endfunction()

function(require_fit directory level)
  if(NOT EXISTS "${directory}/goal-constbranch" OR NOT EXISTS "${directory}/goal-constindex")
    message(FATAL_ERROR "${directory} is no constant-time directory")
  endif()
  file(STRINGS "${directory}/variant.toml" line REGEX "^features")
  string(REGEX MATCHALL "[a-z0-9]+" features "${line}")
  list(REMOVE_ITEM features features ${${level}_features})
  if(features)
    message(FATAL_ERROR "${directory} needs ${features}, which the level ${level} lacks")
  endif()
endfunction()

# One directory with its encoding, and the generated table of their entry points.
function(add_level curve level directory encoding choices)
  set(part scalarmult_${curve}_${level})
  set(prefix scalarmult_internal_${curve}_${level})
  require_fit("${directory}" ${level})
  set(names "#define CRYPTO_NAMESPACE(name) ${prefix}_own_##name")
  set(files "")
  file(GLOB sources CONFIGURE_DEPENDS "${directory}/*.[cS]")
  foreach(source IN LISTS sources)
    wrap(files ${curve}_${level} "${source}" "${names}")
  endforeach()
  wrap(files ${curve}_${level} "${PROJECT_SOURCE_DIR}/src/${encoding}.c"
       "${names}\n#define ROUTINE(name) ${prefix}_##name\n${choices}")
  add_part(${part} ${files})
  list(TRANSFORM ${level}_features PREPEND -m OUTPUT_VARIABLE flags)
  append_flags(${part} ${MEASURED_FLAGS} ${flags})

  set(script "${PROJECT_SOURCE_DIR}/cmake/stack_depth.cmake")
  set(table ${curve}_${level}_entries.c)
  add_custom_command(OUTPUT ${table} VERBATIM
    COMMAND "${CMAKE_COMMAND}" "-DOBJECTS=$<TARGET_OBJECTS:${part}>" -DPREFIX=${prefix}
            "-DOBJDUMP=${CMAKE_OBJDUMP}" -DOUTPUT=${table} -P "${script}"
    DEPENDS ${part} $<TARGET_OBJECTS:${part}> "${script}")
  target_sources(scalarmult_calls PRIVATE ${table})
endfunction()

# A line of curves.cmake.
function(curve curve primitive encoding portable avx2 ifma)
  set(KNOWN_CURVES ${KNOWN_CURVES} ${curve} PARENT_SCOPE)
  if(SCALARMULT_CURVES AND NOT curve IN_LIST SCALARMULT_CURVES)
    return()
  endif()
  set(BUILT_CURVES ${BUILT_CURVES} ${curve} PARENT_SCOPE)
  set(choices "#define CURVE ${curve}
#include \"common/params/${primitive}.h\"
#include \"${primitive}/${portable}/api.h\"")
  cmake_parse_arguments(THE "" "FIELD;ZEN4" "" ${ARGN})
  if(THE_FIELD)
    string(APPEND choices "\n#define SEC1_FIELD \"common/field/${THE_FIELD}\"")
  endif()
  foreach(level IN LISTS LEVELS)
    add_level(${curve} ${level} "${SUITE}/${primitive}/${${level}}" ${encoding} "${choices}")
  endforeach()
  if(THE_ZEN4 STREQUAL avx2)
    string(APPEND choices "\n#define ZEN4_LEVEL _avx2")
  elseif(THE_ZEN4 AND "ifma" IN_LIST LEVELS)
    add_level(${curve} zen4 "${SUITE}/${primitive}/${THE_ZEN4}" ${encoding} "${choices}")
    string(APPEND choices "\n#define ZEN4_LEVEL _zen4")
  endif()
  set(files "")
  wrap(files ${curve} "${PROJECT_SOURCE_DIR}/src/curve.c" "${choices}")
  add_to_both(${files})
endfunction()

add_to_both(src/level.c)
add_part(scalarmult_calls src/call.c src/registers.c)
set(KNOWN_CURVES "")
set(BUILT_CURVES "")
include(curves.cmake)
foreach(wanted IN LISTS SCALARMULT_CURVES)
  if(NOT wanted IN_LIST KNOWN_CURVES)
    message(FATAL_ERROR "SCALARMULT_CURVES: ${wanted} is none of ${KNOWN_CURVES}")
  endif()
endforeach()

if(SCALARMULT_PROVIDER)
  add_subdirectory(openssl)
endif()

add_executable(scalarmult_iterate EXCLUDE_FROM_ALL test/iterate.c)
target_link_libraries(scalarmult_iterate scalarmult)

include(cmake/install.cmake)
