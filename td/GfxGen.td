// The whole description. docs/records.md explains the classes.

include "Schema/Processor.td"
include "Schema/Instruction.td"
include "Schema/Encoding.td"

include "Features.td"
include "Processors.td"
include "Registers.td"
include "Operands.td"

include "Instructions/Pseudo.td"
