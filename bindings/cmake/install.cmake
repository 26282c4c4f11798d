# What `cmake --install` copies. Afterwards find_package(skulk) gives the shared library, as skulk::skulk.

include(GNUInstallDirs)

install(TARGETS ${static} skulk-core ${programs})
if(TARGET skulk-outside)
  install(TARGETS skulk-outside)
endif()

if(TARGET ${shared})
  set_target_properties(${shared} PROPERTIES EXPORT_NAME skulk)
  install(TARGETS ${shared} EXPORT skulk INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
  install(EXPORT skulk NAMESPACE skulk:: FILE skulk-config.cmake DESTINATION "${CMAKE_INSTALL_LIBDIR}/cmake/skulk")

  set(VERSION ${version})
  configure_file("${here}/skulk-config-version.cmake.in" "${generated}/skulk-config-version.cmake" @ONLY)
  install(FILES "${generated}/skulk-config-version.cmake" DESTINATION "${CMAKE_INSTALL_LIBDIR}/cmake/skulk")
endif()

install(DIRECTORY "${root}/runtime/include/" "${root}/bindings/levels/include/"
  "${root}/bindings/debug/include/" TYPE INCLUDE)
install(DIRECTORY "${root}/docs" TYPE DOC)
install(FILES "${root}/README.md" "${root}/LICENSE" TYPE DOC)

if(SKULK_WITH_LUA)
  install(DIRECTORY "${root}/bindings/lua/include/" TYPE INCLUDE)
  install(DIRECTORY "${root}/scripts" DESTINATION "${CMAKE_INSTALL_DATADIR}/skulk")
  install(DIRECTORY "${root}/bindings/luajit/skulk" DESTINATION "${CMAKE_INSTALL_DATADIR}/lua/5.1")
  install(DIRECTORY "${root}/bindings/vscode" DESTINATION "${CMAKE_INSTALL_DATADIR}/skulk")
  install(FILES "${root}/bindings/lua/lib/annotations.lua" DESTINATION "${CMAKE_INSTALL_DATADIR}/skulk/meta"
    RENAME skulk.lua)
endif()

# The licences of Lua and the others ask for their notices to go with a binary. Lua's ends its lua.h.
if(own_lua)
  install(DIRECTORY "${generated}/include/" TYPE INCLUDE)
endif()
foreach(name expat cjson zlib zstd recast)
  if(${name}_source)
    file(GLOB notices "${${name}_source}/COPYING" "${${name}_source}/LICENSE" "${${name}_source}/License.txt")
    install(FILES ${notices} DESTINATION "${CMAKE_INSTALL_DOCDIR}/licences/${name}")
  endif()
endforeach()
