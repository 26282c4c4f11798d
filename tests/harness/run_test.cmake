# cmake -DSCRATCH=... -DCOMMAND=... -P run_test.cmake: runs a test with an empty folder as its TMPDIR. The words
# of COMMAND have "|" between them.
file(REMOVE_RECURSE "${SCRATCH}")
file(MAKE_DIRECTORY "${SCRATCH}")
set(ENV{TMPDIR} "${SCRATCH}")
set(ENV{SKULK_LUA} none)

string(REPLACE "|" ";" words "${COMMAND}")
execute_process(COMMAND ${words} RESULT_VARIABLE status)
if(NOT status EQUAL 0)
  message(FATAL_ERROR "The test ended with: ${status}")
endif()
file(REMOVE_RECURSE "${SCRATCH}")
