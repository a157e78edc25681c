"""The first report of `gfx-sim --stats` must have fewer modelled cycles than the second."""

import re
import sys
from pathlib import Path

first, second = (int(re.search(r"cycles\D*(\d+)", Path(name).read_text())[1])
                 for name in sys.argv[1:])
print(f"{first} cycles against {second}")
assert first < second
