# Sources made from other files: the lists of commands and routes, and the pages' assets as C arrays.
set(generated_dir ${PROJECT_BINARY_DIR}/generated)

# Every src/cli/cmd_NAME.c defines `cli_NAME_command`.
file(GLOB command_files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/cli/cmd_*.c)
set(command_list "")
foreach(file IN LISTS command_files)
  string(REGEX REPLACE ".*/cmd_(.*)\\.c$" "\\1" name ${file})
  string(APPEND command_list "CLI_COMMAND(${name})\n")
endforeach()
file(GENERATE OUTPUT ${generated_dir}/command_list.inc CONTENT "${command_list}")

# Every src/serve/routes/route_NAME.c defines `gb_NAME_route`.
file(GLOB route_files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/serve/routes/route_*.c)
set(route_list "")
foreach(file IN LISTS route_files)
  string(REGEX REPLACE ".*/route_(.*)\\.c$" "\\1" name ${file})
  string(APPEND route_list "GB_ROUTE(${name})\n")
endforeach()
file(GENERATE OUTPUT ${generated_dir}/route_list.inc CONTENT "${route_list}")

# src/output/assets/page.css becomes `const char gb_asset_page_css[]`, NUL-terminated.
file(GLOB asset_files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/*/assets/*)
set(embedded_assets "")
set(asset_declarations "")
foreach(file IN LISTS asset_files)
  get_filename_component(name ${file} NAME)
  string(MAKE_C_IDENTIFIER "gb_asset_${name}" symbol)
  add_custom_command(
    OUTPUT ${generated_dir}/${symbol}.c
    COMMAND ${CMAKE_COMMAND} -DINPUT=${file} -DSYMBOL=${symbol}
            -DOUTPUT=${generated_dir}/${symbol}.c -P ${CMAKE_CURRENT_LIST_DIR}/embed.cmake
    DEPENDS ${file} ${CMAKE_CURRENT_LIST_DIR}/embed.cmake
    VERBATIM)
  list(APPEND embedded_assets ${generated_dir}/${symbol}.c)
  string(APPEND asset_declarations "extern const char ${symbol}[];\n")
endforeach()
file(GENERATE OUTPUT ${generated_dir}/assets.h CONTENT "#pragma once\n${asset_declarations}")
