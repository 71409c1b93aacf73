pkg_check_modules(CMOCKA IMPORTED_TARGET cmocka)
if(NOT CMOCKA_FOUND)
  message(WARNING "cmocka is missing, so no tests are built; scripts/test installs it")
  return()
endif()

set(test_environment GRAPHBLAME=$<TARGET_FILE:graphblame>
                     GRAPHBLAME_SOURCE_DIR=${PROJECT_SOURCE_DIR}
                     GRAPHBLAME_BUILD_DIR=${PROJECT_BINARY_DIR})
# A sanitizer's usual status, 1, would pass for "findings".
list(APPEND test_environment ASAN_OPTIONS=exitcode=99 UBSAN_OPTIONS=exitcode=99
     LSAN_OPTIONS=print_suppressions=0:suppressions=${CMAKE_CURRENT_SOURCE_DIR}/support/leaks.supp
     TSAN_OPTIONS=suppressions=${CMAKE_CURRENT_SOURCE_DIR}/support/races.supp)

function(add_labelled_test label name)
  add_test(NAME ${label}/${name} COMMAND ${ARGN})
  set_tests_properties(${label}/${name} PROPERTIES LABELS ${label} TIMEOUT 300
                                                   ENVIRONMENT "${test_environment}")
endfunction()

file(GLOB support_sources CONFIGURE_DEPENDS support/*.c)
add_library(test_support STATIC ${support_sources})
target_include_directories(test_support PUBLIC .)
target_link_libraries(test_support PUBLIC graphblame_core PkgConfig::CMOCKA)

file(GLOB unit_tests CONFIGURE_DEPENDS unit/*.c)
foreach(file IN LISTS unit_tests)
  get_filename_component(name ${file} NAME_WE)
  add_executable(unit_${name} ${file})
  target_link_libraries(unit_${name} PRIVATE test_support)
  add_labelled_test(unit ${name} unit_${name})
endforeach()

# Each fuzz target is also a test that replays the inputs kept in fuzz/corpus/NAME.
file(GLOB fuzz_targets CONFIGURE_DEPENDS fuzz/fuzz_*.c)
foreach(file IN LISTS fuzz_targets)
  string(REGEX REPLACE ".*/fuzz_(.*)\\.c$" "\\1" name ${file})
  if(GRAPHBLAME_SANITIZE MATCHES "fuzzer")
    add_executable(fuzz_${name} ${file})
    target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
  else()
    add_executable(fuzz_${name} ${file} fuzz/replay.c)
    add_labelled_test(fuzz ${name} fuzz_${name} ${CMAKE_CURRENT_SOURCE_DIR}/fuzz/corpus/${name})
  endif()
  target_link_libraries(fuzz_${name} PRIVATE graphblame_core)
endforeach()

target_link_libraries(unit_api PRIVATE graphblame_library)
add_executable(example_includes ../examples/includes.c)
target_link_libraries(example_includes PRIVATE graphblame_library)
add_executable(agreement_api agreement/api.c)
target_link_libraries(agreement_api PRIVATE graphblame_library)

foreach(label cli browser package)
  file(GLOB scripts CONFIGURE_DEPENDS ${label}/*.sh)
  foreach(file IN LISTS scripts)
    get_filename_component(name ${file} NAME_WE)
    add_labelled_test(${label} ${name} bash ${file})
  endforeach()
endforeach()
