# find_package(rushmore) gives:
#   rushmore::rushmore   librushmore.so
#   rushmore::static     librushmore.a, for a program that is linked with -static
#   rushmore_sign_app(TARGET [OPTION]...)   signs it after each link, with sign-app's options
get_filename_component(rushmore_PREFIX "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)

if(NOT TARGET rushmore::rushmore)
  add_library(rushmore::rushmore SHARED IMPORTED)
  set_target_properties(rushmore::rushmore PROPERTIES
    IMPORTED_LOCATION "${rushmore_PREFIX}/lib/librushmore.so.0"
    IMPORTED_SONAME librushmore.so.0
    INTERFACE_INCLUDE_DIRECTORIES "${rushmore_PREFIX}/include")
  add_library(rushmore::static STATIC IMPORTED)
  set_target_properties(rushmore::static PROPERTIES
    IMPORTED_LOCATION "${rushmore_PREFIX}/lib/librushmore.a"
    INTERFACE_INCLUDE_DIRECTORIES "${rushmore_PREFIX}/include"
    INTERFACE_LINK_LIBRARIES m)
endif()

function(rushmore_sign_app target)
  find_program(RUSHMORE_COMMAND rushmore
    HINTS "${rushmore_PREFIX}/bin" "${rushmore_PREFIX}/../bin" NO_CMAKE_FIND_ROOT_PATH REQUIRED)
  add_custom_command(TARGET ${target} POST_BUILD
    COMMAND "${RUSHMORE_COMMAND}" sign-app "$<TARGET_FILE:${target}>" ${ARGN} VERBATIM)
endfunction()
