# Sources made from other files: the lists of commands and routes, and the pages' assets as C arrays.
set(generated_dir ${PROJECT_BINARY_DIR}/generated)

# Writes `output` with a line MACRO(NAME) for each file PREFIXNAME.c in a folder of src/.
function(list_sources output macro_name folder prefix)
  file(GLOB files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/${folder}/${prefix}*.c)
  set(lines "")
  foreach(file IN LISTS files)
    string(REGEX REPLACE ".*/${prefix}(.*)\\.c$" "\\1" name ${file})
    string(APPEND lines "${macro_name}(${name})\n")
  endforeach()
  file(GENERATE OUTPUT ${generated_dir}/${output} CONTENT "${lines}")
endfunction()

list_sources(command_list.inc CLI_COMMAND cli cmd_)
list_sources(route_list.inc GB_ROUTE serve/routes route_)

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
