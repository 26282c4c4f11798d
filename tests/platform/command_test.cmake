# cmake -DSCRATCH=... -DCOMMAND=... -P command_test.cmake: uses the command in a folder with accents in its name.
# The words of COMMAND have "|" between them.
cmake_minimum_required(VERSION 3.18)
string(REPLACE "|" ";" skulk "${COMMAND}")

# Runs the command with the further arguments. It must succeed, and print something that matches `pattern`.
function(expect pattern)
  execute_process(COMMAND ${skulk} ${ARGN} WORKING_DIRECTORY "${SCRATCH}" ENCODING UTF-8
    RESULT_VARIABLE status OUTPUT_VARIABLE output ERROR_VARIABLE output)
  if(NOT status EQUAL 0 OR NOT output MATCHES "${pattern}")
    message(FATAL_ERROR "skulk ${ARGN} ended with ${status}; expected \"${pattern}\" in:\n${output}")
  endif()
endfunction()

set(folder "Zoé's 敵")
file(REMOVE_RECURSE "${SCRATCH}")
file(COPY scripts/ DESTINATION "${SCRATCH}/${folder}")

expect("Chase" run "${folder}/scenes/zombies.lua" --seconds 5)
expect("敵" new "${folder}/démo")
file(WRITE "${SCRATCH}/${folder}/forêt.map" "type octile\nheight 2\nwidth 2\nmap\n..\n..\n")
expect("" bake "${folder}/forêt.map" -o "${folder}/baké.skulk")
if(NOT EXISTS "${SCRATCH}/${folder}/baké.skulk")
  message(FATAL_ERROR "The baked level is not under the name that was given.")
endif()
file(REMOVE_RECURSE "${SCRATCH}")
