"""Prints a random OpenMP program that compares the device with the host.

usage: generate.py SEED
Compile it with -ffp-contract=off, and with this folder on the include path.
"""

import argparse
from random import Random

from expressions import FLOATS, TYPES, Expressions, Variable

PARAMETERS = "Shared *shared, u64 item, u64 uniform"
ATOMICS = ["add", "sub", "xor", "or", "max", "min"]


class Function:
    """One function's body. It may call the functions before it, and itself to a bounded depth."""

    def __init__(self, random: Random, number: int) -> None:
        self.random = random
        self.number = number
        self.loops = 0
        self.variables = [Variable(f"v{index}", random.choice(TYPES)) for index in range(9)]
        self.variables += [
            Variable(f"s{index}", random.choice(TYPES), uniform=True) for index in range(4)
        ]
        self.variables += [
            Variable(f"a{index}", random.choice(TYPES), length=random.choice([4, 8, 13, 40]))
            for index in range(random.randrange(3))
        ]
        self.values = Expressions(random, self.variables)

    def declare(self, variable: Variable) -> str:
        source = "uniform" if variable.uniform else "item"
        index = f"({source} * {self.random.randrange(1, 99)} + {'k' if variable.length else 3})"
        bits = f"(shared->inputs[{index} % INPUTS] >> {source} % {self.random.choice([1, 64])})"
        if variable.kind.endswith("128"):
            bits = f"((u128){bits} * {self.random.getrandbits(64)}U)"
        value = self.values.convert(bits, "i64", variable.kind) if variable.kind in FLOATS else bits
        if variable.length == 0:
            return f"{variable.kind} {variable.name} = {value};"
        fill = f"for (int k = 0; k < {variable.length}; ++k) {variable.name}[k] = {value};"
        return f"{variable.kind} {variable.name}[{variable.length}];\n{fill}"

    def assignment(self) -> str:
        variable = self.random.choice(self.variables)
        values = self.values.uniform() if variable.uniform else self.values
        place = values.place(variable)
        value = values.any(variable.kind, self.random.randint(1, 3))
        return f"{place} = {value};\n{observe(place, variable.kind)}"

    def atomic(self) -> str:
        width = self.random.choice([8, 16, 32, 32, 64, 64])
        index = self.random.randrange(len(ATOMICS))
        counter = f"&shared->counters{width}[{index}]"
        value = self.values.any(f"u{width}", 1)
        return f"__atomic_fetch_{ATOMICS[index]}({counter}, {value}, __ATOMIC_RELAXED);"

    def call(self) -> str:
        arguments = f"(shared, {self.values.any('u64', 1)}, uniform, depth - 1)"
        first, second = (f"f{self.random.randint(0, self.number)}" for _ in range(2))
        callee = self.random.choice([first, f"({self.values.condition(1)} ? {first} : {second})"])
        return f"if (depth > 0) hash += {callee}{arguments};"

    def control(self, depth: int) -> str:
        values = self.random.choice([self.values, self.values, self.values.uniform()])
        body = self.block(2, depth - 1)
        form = self.random.randrange(4)
        if form == 0:
            self.loops += 1
            counter = f"i{self.loops}"
            leave = f"if ({values.condition(1)}) {self.random.choice(['break', 'continue'])};"
            head = f"for (u32 {counter} = {values.any('u32', 1)} % 5; {counter} > 0; --{counter})"
            return f"{head} {{\n{body}\n{leave}\n{self.assignment()}\n}}"
        if form == 1:
            cases = f"case 0: {{\n{body}\n}}\ncase 1: {{\n{self.assignment()}\n}} break;"
            return f"switch ({values.any('u32', 1)} % 5) {{\n{cases}\ncase 3: hash += 3;\n}}"
        return f"if ({values.condition(2)}) {{\n{body}\n}} else {{\n{self.block(1, depth - 1)}\n}}"

    def block(self, length: int, depth: int) -> str:
        statements = []
        for _ in range(length):
            roll = self.random.random()
            if roll < 0.25 and depth > 0:
                statements.append(self.control(depth))
            elif roll < 0.85:
                statements.append(self.assignment())
            else:
                statements.append(self.random.choice([self.atomic, self.call])())
        return "\n".join(statements)

    def text(self) -> str:
        inlining = self.random.choice(["", "__attribute__((noinline)) "])
        lines = [
            f"{inlining}static u64 f{self.number}({PARAMETERS}, int depth) {{",
            "u64 hash = 0;",
        ]
        lines += map(self.declare, self.variables)
        lines += [self.block(8, 2), "return hash;", "}"]
        return "\n".join(lines)


def observe(place: str, kind: str) -> str:
    return f"hash = mix(hash, {f'{kind}Bits({place})' if kind in FLOATS else place});"


def program(seed: int) -> str:
    random = Random(seed)
    count = random.randint(1, 3)
    calls = " ^ ".join(f"f{number}(shared, item, uniform, 2)" for number in range(count))
    lines = ['#include "harness.h"', "#pragma omp begin declare target"]
    lines += [Function(random, number).text() for number in range(count)]
    lines += [f"static u64 work({PARAMETERS}) {{ return {calls}; }}"]
    lines += ["#pragma omp end declare target"]
    lines += [f"int main(void) {{ return compareWithHost({seed}); }}"]
    return "\n".join(lines)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("seed", type=int)
    print(program(parser.parse_args().seed))
