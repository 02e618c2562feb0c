# CPack runs this on the staged files, for what Debian asks of a package but not of an install.
set(share "${CPACK_TEMPORARY_DIRECTORY}${CPACK_PACKAGING_INSTALL_PREFIX}/share")
execute_process(COMMAND gzip -9n "${share}/man/man1/particles.1" COMMAND_ERROR_IS_FATAL ANY)

# The terms of what is compiled in go wherever the package goes.
foreach(notice IN LISTS CPACK_PARTICLES_NOTICES)
  string(REGEX MATCH "^([^=]+)=(.+)$" notice "${notice}")
  if(EXISTS "${CMAKE_MATCH_2}")
    configure_file("${CMAKE_MATCH_2}" "${share}/doc/particles/copyright.${CMAKE_MATCH_1}" COPYONLY
                   NO_SOURCE_PERMISSIONS)
  else()
    message(WARNING "The package lacks the terms of ${CMAKE_MATCH_1}, since there is no ${CMAKE_MATCH_2}")
  endif()
endforeach()
