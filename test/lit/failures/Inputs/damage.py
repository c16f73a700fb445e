"""Writes a copy of a program whose AMDGPU image is damaged.

usage: damage.py PROGRAM COPY (truncate | scramble SEED | fixed-stack BYTES)
"""

import random
import re
import struct
import sys
from pathlib import Path

SHT_SYMTAB, SHT_NOTE, SHT_DYNSYM, SHT_STRTAB = 2, 7, 11, 3


def sections(image):
    """Yields the type, address, offset, size and link of each section."""
    (table,) = struct.unpack_from("<Q", image, 40)
    (count,) = struct.unpack_from("<H", image, 60)
    for index in range(count):
        yield struct.unpack_from("<4xI8xQQQI", image, table + 64 * index)


def truncate(image):
    """Leaves the first page, as an interrupted copy into a file of the full size would."""
    end = struct.unpack_from("<Q", image, 40)[0] + 64 * len(list(sections(image)))
    image[1024:end] = bytes(end - 1024)


def scramble(image, seed):
    """Changes a few bytes of what describes the image. Changed code could loop for ever."""
    chance = random.Random(int(seed))
    (table,) = struct.unpack_from("<Q", image, 40)
    areas = [(0, 512), (table, 64 * len(list(sections(image))))]
    described = (SHT_SYMTAB, SHT_NOTE, SHT_DYNSYM, SHT_STRTAB)
    areas += [(offset, size) for kind, _, offset, size, _ in sections(image) if kind in described]
    begin, size = chance.choice(areas)
    for _ in range(chance.randint(1, 8)):
        image[begin + chance.randrange(size)] = chance.randrange(256)


def fixed_stack(image, size):
    table = list(sections(image))
    _, _, begin, length, link = next(each for each in table if each[0] == SHT_DYNSYM)
    for entry in range(begin, begin + length, 24):
        name, section, address = struct.unpack_from("<I2xHQ", image, entry)
        if bytes(image[table[link][2] + name :]).split(b"\0", 1)[0].endswith(b".kd"):
            descriptor = address - table[section][1] + table[section][2]
            struct.pack_into("<I", image, descriptor + 4, int(size))


def main(source, target, how, *arguments):
    program = bytearray(Path(source).read_bytes())
    begin = re.search(b"\x7fELF\x02\x01\x01\x40", program).start()
    actions = {"truncate": truncate, "scramble": scramble, "fixed-stack": fixed_stack}
    actions[how](memoryview(program)[begin:], *arguments)
    Path(target).write_bytes(program)
    Path(target).chmod(0o755)


main(*sys.argv[1:])
