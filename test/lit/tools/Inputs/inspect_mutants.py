"""Corrupts the first image of a program, and expects valid JSON or a message from `inspect`."""

import json
import random
import subprocess
import sys
from pathlib import Path

original = Path(sys.argv[1]).read_bytes()
start = original.index(b"\x7fELF", 1)
end = original.index(b"\x7fELF", start + 1)
chance = random.Random(1)
statuses = set()

for number in range(int(sys.argv[2]) if len(sys.argv) > 2 else 100):
    mutant = bytearray(original)
    for _ in range(chance.choice([1, 10, 100])):
        mutant[chance.randrange(start, end)] = chance.randrange(256)
    Path("mutant").write_bytes(mutant)
    command = ["headroom", "inspect", "--json", "mutant"]
    result = subprocess.run(command, capture_output=True, timeout=60, check=False)
    statuses.add(result.returncode)
    if result.returncode == 0:
        json.loads(result.stdout)
    elif result.returncode != 1 or not result.stderr.startswith(b"headroom: cannot inspect"):
        sys.exit(f"mutant {number}: status {result.returncode}, {result.stderr!r}")

assert statuses == {0, 1}, statuses
