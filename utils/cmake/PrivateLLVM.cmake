# gfxgen-private-llvm: the parts of LLVM that a program which reads IR itself
# links statically. The archives are named one by one, since LLVM's own targets
# would add shared libraries that take longer to load than a shader to compile.
# LLVM's AMDGPU code generator is not among them.
add_library(gfxgen-private-llvm INTERFACE)
foreach(part
    AMDGPUAsmParser AMDGPUDesc AMDGPUInfo AMDGPUUtils Analysis AsmParser BinaryFormat BitReader
    BitstreamReader CodeGenTypes Core DebugInfoDWARFLowLevel Demangle MC MCParser Object ProfileData Remarks Support
    TargetParser TransformUtils)
  target_link_libraries(gfxgen-private-llvm INTERFACE $<TARGET_FILE:LLVM${part}>)
endforeach()
target_link_libraries(gfxgen-private-llvm INTERFACE z zstd)
# The reader of ELF objects lies beside those of other formats, which need more archives.
target_link_options(gfxgen-private-llvm INTERFACE LINKER:--gc-sections)
