# A rehearsal of what scripts/hardware-report tries on a card.
add_test(NAME card.rehearsal
  COMMAND ${PROJECT_SOURCE_DIR}/scripts/on-rocr gfx90a ${CMAKE_CURRENT_SOURCE_DIR}/run gfx90a 1)
set_tests_properties(card.rehearsal PROPERTIES LABELS rocr TIMEOUT 600
  ENVIRONMENT HEADROOM_BUILD=${PROJECT_BINARY_DIR}
  ENVIRONMENT_MODIFICATION PATH=path_list_prepend:${HEADROOM_BIN_DIR})
