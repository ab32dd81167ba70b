# The levels, and the flags that make the library safe whatever CFLAGS or a parent project say. They
# come last on the command line, in every build type, and so override those.
include(CheckCCompilerFlag)
include(CheckSymbolExists)
set(CMAKE_REQUIRED_QUIET ON)

# src/level.c asks the CPU for the same features.
set(portable_features "")
set(avx2_features avx avx2 fma bmi bmi2)
set(ifma_features ${avx2_features} adx avx512f avx512dq avx512bw avx512vl avx512ifma)
set(zen4_features ${ifma_features})

# Adds to `list` those of the flags that this compiler has.
function(append_known list)
  set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
  foreach(flag IN LISTS ARGN)
    string(MAKE_C_IDENTIFIER "SCALARMULT_HAS${flag}" known)
    check_c_compiler_flag(${flag} ${known})
    if(${known})
      list(APPEND ${list} ${flag})
    endif()
  endforeach()
  set(${list} ${${list}} PARENT_SCOPE)
endfunction()

# As one option, or CMake would drop each flag that a parent has given already.
function(append_flags target)
  list(JOIN ARGN " " flags)
  target_compile_options(${target} PRIVATE "SHELL:${flags}")
endfunction()

# Constant time is checked for optimized code with -fwrapv, and the fields need exact floating
# point. The stack's depth is read from machine code, with a section for each function. A lazily
# bound call of the C library would save the registers beyond that depth.
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_INTERPROCEDURAL_OPTIMIZATION OFF)
set(CMAKE_UNITY_BUILD OFF)
set(FLAGS -O3 -fwrapv -fno-fast-math -fno-lto -fno-plt -fvisibility=hidden
          -fasynchronous-unwind-tables -ffunction-sections -fdata-sections)
if(CMAKE_C_COMPILER_ID MATCHES "Clang")
  list(APPEND FLAGS -Qunused-arguments -fno-sanitize=cfi)
else()
  list(APPEND FLAGS -fno-single-precision-constant -fno-reorder-blocks-and-partition)
endif()
if(IS_TOP_LEVEL)
  list(APPEND FLAGS -Wall -Wextra)
else()
  list(APPEND FLAGS -w) # a parent's warnings are for its own code
endif()

# The compiler knows its target. CMake knows only the host, unless it has a toolchain file.
check_symbol_exists(__x86_64__ "" SCALARMULT_FOR_X86_64)
check_symbol_exists(__aarch64__ "" SCALARMULT_FOR_AARCH64)
if(SCALARMULT_FOR_X86_64 AND CMAKE_SIZEOF_VOID_P EQUAL 8)
  set(LEVELS portable avx2 ifma)
  # A later -march does not undo a flag such as -mavx2. These do, for every extension that compilers
  # use unasked: the other vector extensions go with SSE3.
  list(APPEND FLAGS -march=x86-64 -mno-sse3 -mno-gfni -mno-popcnt -mno-lzcnt -mno-movbe -mno-bmi
                    -mno-bmi2 -mno-tbm -mno-adx -mfpmath=sse -masm=att -fcf-protection)
  append_known(FLAGS -mno-apxf -mno-sse2avx)
elseif(SCALARMULT_FOR_AARCH64 AND CMAKE_SIZEOF_VOID_P EQUAL 8)
  set(LEVELS portable)
  list(APPEND FLAGS -mcpu=generic -march=armv8-a -mbranch-protection=standard)
else()
  message(FATAL_ERROR "libscalarmult needs 64-bit x86-64 or aarch64")
endif()
list(JOIN FLAGS " " FLAGS)
add_compile_options("SHELL:${FLAGS}")

# Sanitizers branch on secrets, and move them to stacks of their own. They see the public functions,
# and src/sanitizers.h tells them what the rest does.
set(SECRET_FLAGS -fno-sanitize=all)
# A frame that is probed in a loop does not show its size. src/call.c probes the whole depth at once.
set(MEASURED_FLAGS -fno-stack-check -fno-jump-tables)
append_known(MEASURED_FLAGS -fno-stack-clash-protection)

# It is through start files that flags such as -Ofast and -mpc32 change the arithmetic of a program
# that loads a library.
function(link_for_loading target)
  target_sources(${target} PRIVATE "${PROJECT_SOURCE_DIR}/src/start.c")
  target_link_options(${target} PRIVATE -nostartfiles
    "LINKER:-z,relro,-z,now,-z,text,-Bsymbolic-functions,--gc-sections,--exclude-libs,ALL")
endfunction()
