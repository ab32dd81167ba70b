# The OpenSSL provider, for those of its curves that are built. It contains the static library.
set(curves ${BUILT_CURVES})
list(FILTER curves INCLUDE REGEX "^(x25519|x448)$")
find_package(OpenSSL 3 QUIET COMPONENTS Crypto)
if(OPENSSL_FOUND)
  # A cross compiler may have found the host's.
  set(CMAKE_REQUIRED_LIBRARIES OpenSSL::Crypto)
  check_symbol_exists(OSSL_PARAM_locate openssl/params.h SCALARMULT_LINKS_OPENSSL)
endif()
if(NOT curves OR NOT SCALARMULT_LINKS_OPENSSL)
  message(STATUS "No OpenSSL provider: it needs OpenSSL 3's headers and library, and x25519 or x448")
  return()
endif()

add_library(scalarmult_provider MODULE exchange.c keys.c provider.c)
set_target_properties(scalarmult_provider PROPERTIES OUTPUT_NAME scalarmult PREFIX ""
                      LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
list(TRANSFORM curves REPLACE ".+" "X(\\0)")
list(JOIN curves " " curves)
target_compile_options(scalarmult_provider PRIVATE "-DFOR_CURVES(X)=${curves}")
target_compile_definitions(scalarmult_provider PRIVATE "VERSION=\"${PROJECT_VERSION}\"")
target_link_libraries(scalarmult_provider PRIVATE scalarmult_static OpenSSL::Crypto)
link_for_loading(scalarmult_provider)
install(TARGETS scalarmult_provider DESTINATION "${CMAKE_INSTALL_LIBDIR}/ossl-modules")
