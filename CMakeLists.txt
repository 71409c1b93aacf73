cmake_minimum_required(VERSION 3.16)
project(graphblame VERSION 0.2.0 DESCRIPTION "Blame for dependency graphs" LANGUAGES C)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
  set(CMAKE_C_FLAGS_RELEASE "-O2 -DNDEBUG")
endif()

option(BUILD_TESTING "Build the tests" ON)
option(GRAPHBLAME_WERROR "Treat warnings in src/ as errors" OFF)
set(GRAPHBLAME_SANITIZE "" CACHE STRING "Value for -fsanitize, such as address,undefined")

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
# Libraries from another prefix are then found after installing too.
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)

if(GRAPHBLAME_SANITIZE)
  add_compile_options(-fsanitize=${GRAPHBLAME_SANITIZE} -fno-sanitize-recover=all
                      -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${GRAPHBLAME_SANITIZE})
endif()

include(GNUInstallDirs)
include(cmake/dependencies.cmake)
include(cmake/generated.cmake)
include(cmake/system.cmake)

set(warnings -Wall -Wextra -Wconversion -Wpedantic -Wshadow -Wstrict-prototypes
             -Wmissing-prototypes -Wwrite-strings -Wformat=2 -Wvla)
if(GRAPHBLAME_WERROR)
  list(APPEND warnings -Werror)
endif()

file(GLOB_RECURSE core_sources CONFIGURE_DEPENDS src/*.c)
list(FILTER core_sources EXCLUDE REGEX "/src/(cli|api|serve)/[^/]*$")
file(GLOB cli_sources CONFIGURE_DEPENDS src/cli/*.c src/serve/*.c)

add_library(graphblame_core STATIC ${core_sources} ${embedded_assets})
target_include_directories(graphblame_core PUBLIC src include ${generated_dir})
target_compile_definitions(graphblame_core PUBLIC _GNU_SOURCE GB_VERSION="${PROJECT_VERSION}")
target_compile_options(graphblame_core PRIVATE ${warnings})
target_link_libraries(graphblame_core PUBLIC ${dependencies})

add_executable(graphblame ${cli_sources})
target_compile_options(graphblame PRIVATE ${warnings})
target_link_libraries(graphblame PRIVATE graphblame_core PkgConfig::MICROHTTPD)

# Only what include/graphblame marks with GB_API is exported.
file(GLOB api_sources CONFIGURE_DEPENDS src/api/*.c)
add_library(graphblame_library SHARED ${api_sources})
set_target_properties(graphblame_library PROPERTIES OUTPUT_NAME graphblame EXPORT_NAME graphblame
                      VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
target_include_directories(graphblame_library INTERFACE
                           $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                           $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_compile_options(graphblame_library PRIVATE ${warnings})
target_link_libraries(graphblame_library PRIVATE graphblame_core)

include(cmake/install.cmake)

if(BUILD_TESTING)
  enable_testing()
  add_subdirectory(tests)
endif()
