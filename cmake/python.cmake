# Caches a Python that imports these modules in `variable`, unless that is set. The first python3 on the PATH is often
# a private one, which cannot see the system's packages.
function(find_python_with variable modules purpose)
  find_program(path_python python3)
  foreach(candidate IN ITEMS "${path_python}" /usr/bin/python3)
    if(NOT ${variable})
      execute_process(COMMAND "${candidate}" -c "import ${modules}" RESULT_VARIABLE failed OUTPUT_QUIET ERROR_QUIET)
      if(NOT failed)
        set(${variable} "${candidate}" CACHE FILEPATH "${purpose}" FORCE)
      endif()
    endif()
  endforeach()
endfunction()
