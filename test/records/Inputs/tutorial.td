include "GfxGen.td"
include "my-gpu.td"
