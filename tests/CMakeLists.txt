pkg_check_modules(CMOCKA IMPORTED_TARGET cmocka)
if(NOT CMOCKA_FOUND)
  message(FATAL_ERROR "The tests need cmocka. Install it with 'scripts/install-packages test', "
                      "or leave the tests out with -DBUILD_TESTING=OFF.")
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
  set_tests_properties(${label}/${name} PROPERTIES LABELS ${label} TIMEOUT 300 SKIP_RETURN_CODE 77
                                                   ENVIRONMENT "${test_environment}")
endfunction()

# A script's test that may call `skip` runs apart, so that CTest shows just that one as skipped.
function(run_apart label script test)
  add_labelled_test(${label} ${script}/${test} bash ${CMAKE_CURRENT_SOURCE_DIR}/${label}/${script}.sh)
  set_property(TEST ${label}/${script}/${test} APPEND PROPERTY ENVIRONMENT TEST_FILTER=test_${test})
  set_property(TEST ${label}/${script} APPEND PROPERTY ENVIRONMENT TEST_EXCEPT=test_${test})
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
  set(corpus ${CMAKE_CURRENT_SOURCE_DIR}/fuzz/corpus/${name})
  if(GRAPHBLAME_SANITIZE MATCHES "fuzzer")
    add_executable(fuzz_${name} ${file})
    target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
    add_labelled_test(fuzz ${name} fuzz_${name} -runs=0 ${corpus})
  else()
    add_executable(fuzz_${name} ${file} fuzz/replay.c)
    add_labelled_test(fuzz ${name} fuzz_${name} ${corpus})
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
# The longest start first, so that no core idles at the end.
set_tests_properties(browser/report package/install cli/agreement cli/limits cli/calibrate cli/builds
                     PROPERTIES COST 100)
run_apart(cli calibrate clang_agrees)
run_apart(cli limits running_out_of_memory_is_an_error)
run_apart(package install the_deb_holds_a_working_program)
