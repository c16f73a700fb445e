"""Random C expressions whose every bit the language defines."""

from dataclasses import dataclass
from random import Random

WIDTHS = [8, 16, 32, 32, 64, 64, 128]
INTEGERS = [f"{sign}{width}" for width in WIDTHS for sign in "ui"]
FLOATS = ["f16", "f32", "f32", "f64", "f64"]
TYPES = INTEGERS + FLOATS * 2
COMPARISONS = ["<", "<=", "==", "!=", ">=", ">"]
FLOAT_CONSTANTS = ["0.0", "-0.0", "0.5", "1.0", "-2.0", "4.0", "0.1", "1000.25", "6e-8", "1e-40"]


def width_of(kind: str) -> int:
    return int(kind[1:])


@dataclass(frozen=True)
class Variable:
    name: str
    kind: str
    # The same in every lane, so that the compiler uses scalar instructions.
    uniform: bool = False
    length: int = 0


class Expressions:
    def __init__(self, random: Random, variables: list[Variable]) -> None:
        self.random = random
        self.variables = variables

    def uniform(self) -> "Expressions":
        return Expressions(self.random, [each for each in self.variables if each.uniform])

    def any(self, kind: str, depth: int) -> str:
        if depth <= 0:
            return self.leaf(kind)
        roll = self.random.random()
        if roll < 0.1:
            first, second = self.any(kind, depth - 1), self.any(kind, depth - 1)
            return f"({kind})({self.condition(depth - 1)} ? {first} : {second})"
        if roll < 0.25:
            source = self.random.choice(TYPES)
            return self.convert(self.any(source, depth - 1), source, kind)
        operation = self.floating if kind in FLOATS else self.integer
        return f"({kind})({operation(kind, depth - 1)})"

    def condition(self, depth: int) -> str:
        kind = self.random.choice(TYPES)
        left = self.any(kind, depth)
        roll = self.random.random()
        if kind in FLOATS and roll < 0.2:
            return f"(__builtin_{self.random.choice(['isnan', 'isinf', 'isnormal'])}({left}) != 0)"
        test = f"({left} {self.random.choice(COMPARISONS)} {self.any(kind, depth - 1)})"
        if roll > 0.8:
            return f"(!{test} {self.random.choice(['&&', '||', '^'])} {self.condition(depth - 1)})"
        return test

    def place(self, variable: Variable) -> str:
        if variable.length == 0:
            return variable.name
        scalars = Expressions(self.random, [each for each in self.variables if each.length == 0])
        if self.random.random() < 0.3:
            scalars = scalars.uniform()
        return f"{variable.name}[{scalars.any('u32', 1)} % {variable.length}]"

    def leaf(self, kind: str) -> str:
        if self.random.random() < 0.2:
            return f"({kind}){self.constant(kind)}"
        alike = [each for each in self.variables if each.kind == kind]
        variable = self.random.choice(
            alike if self.random.random() < 0.7 and alike else self.variables
        )
        return self.convert(self.place(variable), variable.kind, kind)

    def constant(self, kind: str) -> str:
        if kind in FLOATS:
            return self.random.choice(FLOAT_CONSTANTS)
        bits = min(width_of(kind), 64)
        power = 1 << self.random.randrange(bits)
        choices = [self.random.randrange(65), power, power - 1, self.random.getrandbits(bits)]
        return f"{self.random.choice(['', '', '-'])}{self.random.choice(choices)}ULL"

    def convert(self, value: str, source: str, kind: str) -> str:
        if (source in FLOATS) == (kind in FLOATS):
            return f"({kind}){value}"
        if self.random.random() < 0.3:
            return (
                f"({kind}){source}Bits({value})" if source in FLOATS else f"{kind}FromBits({value})"
            )
        if kind in FLOATS:
            # LLVM's AMDGPU backend rounds twice on the way from a wide integer to f16.
            narrow = source[0] + str(min(width_of(source), 16 if kind == "f16" else 64))
            return f"({kind})({narrow}){value}"
        limit = 2.0 ** (min(width_of(kind), 64) - 1)
        lowest = 0 if kind[0] == "u" else -limit
        narrow = kind[0] + str(min(width_of(kind), 64))
        checked = f"x > {lowest} && x < {limit} ? ({narrow})x : 7"
        return f"({{ {source} x = {value}; ({kind})({checked}); }})"

    def integer(self, kind: str, depth: int) -> str:
        width = width_of(kind)
        a, b = self.any(kind, depth), self.any(kind, depth)
        # Arithmetic is unsigned and at least as wide as int, so that it wraps.
        wide = f"(u{max(width, 32)})"
        count = f"({self.any('u32', depth - 1)} % {width})"
        forms = [f"{wide}{a} {operator} {wide}{b}" for operator in "++--**&|^"]
        forms += [
            f"{wide}{a} * {wide}{b} + {wide}{self.leaf(kind)}",
            f"~{a}",
            f"{wide}{a} << {count}",
            f"{a} >> {count}",
            f"{a} >> {self.random.randrange(width)} & {self.constant(kind)}",
            f"{a} {self.random.choice('/%')} ({kind})(({b} | 2) & ~({kind})1)",
            f"{wide}{a} + {self.condition(depth)}",
            f"({{ {kind} x = {a}, y = {b}; x {self.random.choice('<>')} y ? x : y; }})",
            f"__builtin_{self.random.choice(['add', 'sub'])}_overflow({a}, {b}, &({kind}){{0}})",
        ]
        if width <= 64:
            forms += [
                f"({kind[0]}{2 * width}){a} * ({kind[0]}{max(2 * width, 64)}){b} >> {width}",
                f"__builtin_rotateleft{width}({a}, {count})",
                f"__builtin_bitreverse{width}({a})",
                f"__builtin_popcountg((u{width}){a})",
                f"__builtin_{self.random.choice(['clzg', 'ctzg'])}((u{width}){a}, {width})",
                f"__builtin_elementwise_{self.random.choice(['add', 'sub'])}_sat({a}, {b})",
            ]
        if width == 32:
            forms += [f"__builtin_bswap32({a})", *(self.packed_integers(a, b) for _ in range(3))]
        return self.random.choice(forms)

    def packed_integers(self, a: str, b: str) -> str:
        kind, swizzle = self.random.choice([("u16x2", "yx"), ("u16x2", "xx"), ("u8x4", "wxxz")])
        x, y = (f"__builtin_bit_cast({kind}, {each})" for each in (a, b))
        forms = [f"{x} {operator} {y}.{swizzle}" for operator in "+-*"]
        forms += [f"{x} >> ({y} & 7)", f"__builtin_elementwise_max({x}, {y})"]
        forms += [f"__builtin_elementwise_add_sat({x}, {y})"]
        return f"__builtin_bit_cast(u32, {self.random.choice(forms)})"

    def floating(self, kind: str, depth: int) -> str:
        a, b = self.any(kind, depth), self.any(kind, depth)
        suffix = "" if kind == "f64" else "f"
        rounding = self.random.choice(["floor", "ceil", "trunc", "rint", "round"])
        forms = [f"{a} {operator} {b}" for operator in "++--**"]
        forms += [
            f"-{a}",
            f"__builtin_fabs{suffix}({a})",
            f"__builtin_{rounding}{suffix}({a})",
            # Which zero fmin gives is open, and adding zero settles it.
            f"__builtin_{self.random.choice(['fmin', 'fmax'])}{suffix}({a}, {b}) + 0",
            f"__builtin_copysign{suffix}({a}, {self.any('i8', depth)})",
        ]
        if kind != "f16":
            forms += [
                f"{a} / {b}",
                f"{a} / {b}",
                f"__builtin_sqrt{suffix}({a})",
                f"__builtin_fma{suffix}({a}, {b}, {self.leaf(kind)})",
                f"__builtin_ldexp{suffix}({a}, {self.any('i16', depth)} % 1200)",
                f"__builtin_frexp{suffix}({a}, &(int){{0}})",
            ]
        if kind != "f64":
            pairs = f"{kind}x2 p = {{{a}, {self.leaf(kind)}}}, q = {{{b}, {self.leaf(kind)}}}"
            other = self.random.choice(["q", "-q", "q.yx", "q.xx"])
            forms += [f"({{ {pairs}; p = p {operator} {other}; p.x - p.y; }})" for operator in "+*"]
        return self.random.choice(forms)
