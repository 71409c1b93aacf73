# What `cmake --install` lays down, and the CPack packages of it.
include(CMakePackageConfigHelpers)

set(manuals "")
function(install_help_format format file destination)
  add_custom_command(OUTPUT ${generated_dir}/${file}
                     COMMAND graphblame help --format ${format} -o ${generated_dir}/${file}
                     DEPENDS graphblame VERBATIM)
  set(manuals ${manuals} ${generated_dir}/${file} PARENT_SCOPE)
  install(FILES ${generated_dir}/${file} DESTINATION ${CMAKE_INSTALL_DATADIR}/${destination})
endfunction()

# A relative link, which holds under any prefix and DESTDIR.
function(install_link name target destination)
  file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/links/${destination})
  file(CREATE_LINK ${target} ${PROJECT_BINARY_DIR}/links/${destination}/${name} SYMBOLIC)
  install(FILES ${PROJECT_BINARY_DIR}/links/${destination}/${name} DESTINATION ${destination})
endfunction()

install(TARGETS graphblame)
install_link(git-graphblame graphblame ${CMAKE_INSTALL_BINDIR})
install_help_format(man graphblame.1 man/man1)
install_link(git-graphblame.1 graphblame.1 ${CMAKE_INSTALL_DATADIR}/man/man1)
install_help_format(bash graphblame bash-completion/completions)
install_link(git-graphblame graphblame ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
# Below /usr, Debian's zsh looks only in vendor-completions. The prefix is known when installing,
# and CPack stages a .deb in DEB/NAME/usr.
set(GRAPHBLAME_ZSH_FOLDER "" CACHE STRING "Folder of share/zsh for the completion; empty: by prefix")
install(CODE "set(zsh_folder \"${GRAPHBLAME_ZSH_FOLDER}\")")
install(CODE [[
  if(NOT zsh_folder AND CMAKE_INSTALL_PREFIX MATCHES "(^|/DEB/[^/]+)/usr$")
    set(zsh_folder vendor-completions)
  elseif(NOT zsh_folder)
    set(zsh_folder site-functions)
  endif()]])
install_help_format(zsh _graphblame "zsh/\${zsh_folder}")
add_custom_target(manuals ALL DEPENDS ${manuals})
install(FILES README.md DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(DIRECTORY docs examples DESTINATION ${CMAKE_INSTALL_DOCDIR})

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/graphblame)
install(TARGETS graphblame_library EXPORT graphblame)
install(DIRECTORY include/graphblame TYPE INCLUDE)
install(EXPORT graphblame FILE graphblame-config.cmake NAMESPACE graphblame::
        DESTINATION ${package_dir})
write_basic_package_version_file(${generated_dir}/graphblame-config-version.cmake
                                 COMPATIBILITY AnyNewerVersion)
install(FILES ${generated_dir}/graphblame-config-version.cmake DESTINATION ${package_dir})

file(RELATIVE_PATH pc_to_include ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig
     ${CMAKE_INSTALL_FULL_INCLUDEDIR})
file(GENERATE OUTPUT ${generated_dir}/graphblame.pc CONTENT
"libdir=\${pcfiledir}/..
includedir=\${pcfiledir}/${pc_to_include}

Name: graphblame
Description: ${PROJECT_DESCRIPTION}
Version: ${PROJECT_VERSION}
Cflags: -I\${includedir}
Libs: -L\${libdir} -lgraphblame
")
install(FILES ${generated_dir}/graphblame.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_CONTACT "The graphblame maintainers")
set(CPACK_PACKAGE_VENDOR graphblame)
set(CPACK_PACKAGE_DESCRIPTION
    "Blames Doxygen's generated graphs, rebuilds C and C++ include graphs from git\nobjects, and tells how dependencies changed and who changed them.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
# No linker sees that git is run, or that Graphviz loads its layouts and renderers as plug-ins.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "git, graphviz")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS fonts-liberation)
include(CPack)
