# How everything is compiled for the package.

# Lua yields by longjmp, and the reader of glTF throws. WebAssembly's own exceptions do both without any JavaScript.
set(jumps -sSUPPORT_LONGJMP=wasm -fwasm-exceptions)

# emcc takes longer to start than most files take to compile. So it is asked once for the command that it would
# run, and the build runs that.
file(WRITE "${CMAKE_BINARY_DIR}/empty.c" "")
execute_process(COMMAND "${CMAKE_C_COMPILER}" -v ${jumps} -c empty.c WORKING_DIRECTORY "${CMAKE_BINARY_DIR}"
  ERROR_VARIABLE said COMMAND_ERROR_IS_FATAL ANY)
if(NOT said MATCHES "\"?([^\" \n]*clang[^\" \n]*)\"?( -target [^\n]*) -v ")
  message(FATAL_ERROR "emcc -v does not show how it runs clang:\n${said}")
endif()

foreach(language C CXX)
  string(REPLACE "<CMAKE_${language}_COMPILER>" "${CMAKE_MATCH_1}${CMAKE_MATCH_2}" CMAKE_${language}_COMPILE_OBJECT
    "${CMAKE_${language}_COMPILE_OBJECT}")
  set(CMAKE_${language}_USE_RESPONSE_FILE_FOR_INCLUDES OFF)
endforeach()

# Every browser that has those exceptions has these instructions too.
add_compile_options(-Oz -fwasm-exceptions -mnontrapping-fptoint -msign-ext)
add_compile_definitions(NDEBUG)
