foreach(name install packages)
  add_test(NAME package.${name} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/${name} ${PROJECT_BINARY_DIR})
  # Both write the build folder's install manifest.
  set_tests_properties(package.${name} PROPERTIES LABELS package TIMEOUT 600 RESOURCE_LOCK manifest
    COST 30)
endforeach()
