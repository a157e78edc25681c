"""Chooses the cases for a rule: its constants, the spread of its leaves, modes and targets."""

import itertools
import random
import re
from collections.abc import Iterator
from dataclasses import replace

from harness import intrinsics
from harness.edge_values import random_bits
from harness.ir_text import Type
from harness.toolchain import Target
from rulecheck import proofs
from rulecheck.cases import Case
from rulecheck.claims import Claim, Claims, Fault, Node, Operation, Rule
from rulecheck.rule_kernel import READS_MODE, FloatMode, PatternCase, Source
from rulecheck.spelling import spelling_of, type_of
from rulecheck.terms import Columns, Expansion, NoMeaning, Term, all_of, demands, in_order, variable

DRAWS = 200
ALL_MODES = [
    FloatMode(*each)
    for each in itertools.product(range(3), range(2), (True, False), (True, False), (False, True))
]
# The operands that all lanes must share, besides those that `must_be_uniform` knows.
UNIFORM = re.compile(r"s\.|llvm\.set|ds\.(append|consume)|lds\.(direct|param)")
ONLY_IN_WAVES_OF = {"ballot_i32": 32, "ballot_i64": 64, "permlane64": 64}


def role_of(intrinsic: str, position: int, kind: str) -> str:
    if kind == "ptr addrspace(3)" or (
        intrinsic.startswith(("ds.bvh", "lds.direct")) and not position
    ):
        return "lds"
    if intrinsic.startswith("descriptor_"):
        return ("base", "stride", "records", "")[position]
    if intrinsic.startswith("wmma.scale"):
        return "per lane"  # llc takes a uniform scale from an SGPR, of which only one byte counts.
    if intrinsic.startswith("gds_"):
        return "gds"
    if intrinsic.startswith("is."):
        return "flat"
    if kind.startswith("ptr") and "(8)" not in kind:
        return "global"
    if intrinsics.names_lane(intrinsic, position):
        return "lane"
    return {"llvm.set.rounding": "rounding", "llvm.set.fpenv": "mode"}.get(intrinsic, "")


class Variant:
    """One way to fill a pattern's leaves. The first has only the constants that it needs."""

    def __init__(
        self,
        claims: Claims,
        pattern: Node,
        wave: int,
        number: int,
        on_scalars: bool,
        as_in_llvm: bool = False,
    ) -> None:
        self.claims, self.wave, self.number, self.on_scalars = claims, wave, number, on_scalars
        self.as_in_llvm = as_in_llvm
        self.seed = f"{pattern} {number} {on_scalars}"
        self.rng = random.Random(self.seed)
        self.sources: dict[str, Source] = {}
        self.leaves: dict[str, Node] = {}
        self.wrapped: dict[str, Node] = {}
        self.choices: dict[str, list[int]] = {}
        self.pattern = pattern
        self.root = self.fill(pattern, "")

    def fill(self, node: Node, role: str) -> Node:
        assert node.operation
        form = spelling_of(node.operation, self.wave, self.as_in_llvm)
        args = []
        for at, (arg, kind) in enumerate(zip(node.args, form.parameters, strict=True)):
            own = role or role_of(form.intrinsic, at, kind)
            if own == "global" and arg.kind.bits == 32:
                own = "offset"
            if arg.operation or arg.number is not None or arg.leaf.get("IsUndefined"):
                args.append(self.fill(arg, own) if arg.operation else arg)
                continue
            if arg.name not in self.sources:
                is_constant = (
                    arg.leaf.get("IsConstant")
                    or at in form.constants
                    or (at in node.operation.meaning.get("Constants", ()))
                )
                is_uniform = (
                    arg.leaf.get("IsScalar")
                    or UNIFORM.match(form.intrinsic)
                    or intrinsics.must_be_uniform(form.intrinsic, at)
                    or (
                        re.match(r"interp\.(mov|p[12]($|\.f16))|image", form.intrinsic)
                        and at == len(node.args) - 1
                    )
                )
                spread = (
                    "constant"
                    if is_constant
                    else "uniform"
                    if is_uniform
                    else self.free_spread(arg, own, kind)
                )
                if at in form.constants:
                    self.choices[arg.name] = form.constants[at]
                plain = type_of(arg.kind) if kind.startswith("ptr") and own == "lds" else kind
                self.sources[arg.name] = Source(
                    plain, spread, role="compared" if arg.leaf.get("IsZeroWhenInactive") else own
                )
                self.leaves[arg.name] = arg
                self.wrapped[arg.name] = arg if is_constant else self.with_known_bits(arg)
            args.append(self.wrapped[arg.name])
        return replace(node, args=tuple(args))

    def free_spread(self, leaf: Node, role: str, kind: str) -> str:
        usual = "uniform" if self.on_scalars else "divergent"
        if (
            not self.number
            or role
            or leaf.leaf.get("IsDivergent")
            or leaf.leaf.get("IsZeroWhenInactive")
        ):
            return usual
        takes_constant = not leaf.leaf and leaf.kind.name != "Words" and kind[0] != "p"
        return self.rng.choice([usual, usual, "uniform", *["constant"] * takes_constant])

    def with_known_bits(self, leaf: Node) -> Node:
        """Put operations around a leaf from which the compiler learns what the pattern asks."""
        node, get, room = self.claims.node, leaf.leaf.get, leaf.kind.room
        value = replace(leaf, leaf={})
        if get("LeadingZeros") or get("TrailingZeros"):
            mask = (1 << room - get("LeadingZeros", 0)) - (1 << get("TrailingZeros", 0))
            value = node(f"and_i{room}", value, mask)
        elif count := get("SignBits"):
            low = node("lo", value) if room == 64 else value
            if room == 64 and count < 33:
                value = node("pair", low, node("ashr_i32", node("hi", value), count - 1))
            else:
                low = node("sbfe", low, 0, room + 1 - count) if room + 1 - count < 32 else low
                value = node("pair", low, node("ashr_i32", low, 31)) if room == 64 else low
        elif get("IsQuiet") and leaf.kind.format:
            value = node(f"canonicalize_{leaf.kind.format}", value)
        return replace(value, leaf=leaf.leaf) if value.operation else leaf

    def candidate(self, name: str, earlier: list[int], is_late: bool) -> int:
        rng, leaf, source = self.rng, self.leaves[name], self.sources[name]
        room, least, most = leaf.kind.bits, leaf.leaf.get("Min"), leaf.leaf.get("Max")
        if source.role in ("lds", "gds"):
            return rng.choice((16, 48, 1024))
        if name in self.choices and (rng.random() < 0.9 or least is None):
            # From both ends in turn, since neighbours differ in only one flag.
            at = ~(self.number // 2) if self.number % 2 else self.number // 2
            # A guard may want bits that the instruction ignores.
            return self.choices[name][at % len(self.choices[name])] | is_late << 16
        if least is not None and most is not None:
            return int(rng.choice((least, most, rng.randint(least, most))) % (1 << room))
        if few := proofs.few_values(leaf):
            return rng.choice((few[0], few[-1], rng.choice(few), rng.choice(few)))
        if leaf.kind.format and leaf.kind.name[0] == "F":
            return random_bits(rng, Type(source.type))
        return rng.choice(
            (
                rng.randrange(33),
                rng.randrange(33),
                random_bits(rng, Type(f"i{room}")),
                0xFF << rng.randrange(25),
                ~rng.choice(earlier or [0]),
            )
        ) % (1 << room)

    def choose_constants(self, rule: Rule | None) -> None:
        names = [name for name, source in self.sources.items() if source.spread == "constant"]
        if not names:
            return
        bound = {
            leaf.name: variable(leaf.name, leaf.kind.room or 32)
            for leaf in self.pattern.walk()
            if not leaf.operation
        }
        expansion = Expansion(self.claims)
        expansion.pattern(
            self.pattern, bound, lambda node: variable("opaque", node.kind.bits or 32)
        )
        needed = [each for name in names for each in demands(self.leaves[name], bound[name])]
        needed += [each for each in expansion.defined if reads_only(each, names)]
        goal = all_of([*needed, *([expansion.guard(rule, bound)] if rule else [])])
        for attempt in range(DRAWS):
            values: dict[str, int] = {}
            for name in names:
                values[name] = self.candidate(name, list(values.values()), attempt > DRAWS // 2)
            if Columns({name: [value] for name, value in values.items()}, 1)[goal][0]:
                break
        else:
            model = proofs.solve(goal)
            if model is None:
                raise Fault("can never fire: no constants meet its conditions")
            values |= {name: model[name] for name in names if name in model}
        for name, value in values.items():
            self.sources[name] = replace(self.sources[name], value=value)


def reads_only(condition: Term, names: list[str]) -> bool:
    return all(each.detail in names for each in in_order([condition]) if each.head == "variable")


def float_modes(rule: Rule) -> list[FloatMode]:
    """Return the most usual mode in which the rule holds, and those that differ in one point."""
    when, unless = rule.fields["when"], rule.fields["unless"]
    allowed = [
        mode
        for mode in ALL_MODES
        if all(
            holds == (name in when)
            for name, holds in mode.conditions.items()
            if name in when + unless
        )
    ]
    if not allowed or set(when) & set(unless):
        raise Fault("can never fire: no mode meets its conditions")
    has_floats = any(each.kind.format for each in rule.pattern.walk())
    allowed = [mode for mode in allowed if mode.is_strict == allowed[0].is_strict]
    return [
        mode
        for mode in allowed
        if has_floats
        * sum(a != b for a, b in zip(vars(mode).values(), vars(allowed[0]).values(), strict=True))
        == 1
        or mode == allowed[0]
    ]


def targets_for(claims: Claims, rule: Rule, flips: bool) -> list[Target]:
    """With `flips`, try all kinds of processor, and switch off the modes that other rules of the
    operation ask for."""
    spellings = {
        mode["name"]: mode["Spelling"]
        for mode in claims.records["Mode"]
        if mode["Spelling"] and mode["name"] != "Wave32"
    }
    when, unless = rule.fields["when"], rule.fields["unless"]
    rivals = {
        name
        for other in claims.rules
        if flips and other.root is rule.root
        for name in other.fields["when"]
        if name not in when
    }
    features = "".join(
        f":{text}" + "-" * (name not in when)
        for name, text in spellings.items()
        if name in when + unless or name in rivals
    )
    waves = {32, 64} - {32 * ("Wave32" in unless), 64 * ("Wave32" in when)}
    for node in rule.pattern.walk():
        waves &= {ONLY_IN_WAVES_OF.get(str(node.operation), each) for each in waves}
    return [
        Target(target.name + features)
        for target in claims.targets(rule.fields["processors"], flips)
        if claims.wave_size(target) in waves
    ]


def cases_of_rule(claims: Claims, rule: Rule, persist: bool) -> Iterator[Case]:
    """The plainest variant runs on every design, and each other one on two. With `persist`, try
    many more, for a rule that has not fired."""
    targets, modes = targets_for(claims, rule, persist), float_modes(rule)
    nodes = list(rule.pattern.walk())
    is_opaque = any(each.operation and not each.operation.meaning for each in nodes)
    has_constants = any(
        each.leaf.get("IsConstant") or (each.operation and each.operation.meaning.get("Constants"))
        for each in nodes
    )
    goal = rule.fields["goal"]
    units = (
        [True]
        if goal == "test"
        else [False]
        if goal == "rewrite"
        else [
            on_scalars
            for on_scalars in (False, True)
            if rule.fields["scalars" if on_scalars else "vectors"]
        ]
    )
    is_long = len(rule.fields["steps"]) > 4 and not is_opaque
    count = 6 if has_constants and goal != "rewrite" else 3 if has_constants or is_long else 2
    plans = [
        (number, on_scalars, modes[0])
        for on_scalars in units
        for number in (range(count, count + (4 if is_opaque else 40)) if persist else range(count))
    ]
    plans += [(0, on_scalars, mode) for on_scalars in units[:1] for mode in modes[not persist :]]
    for number, on_scalars, mode in plans:
        is_first = not number and mode == modes[0]
        rng = random.Random(f"{rule.pattern} {number} {mode}")
        chosen = (
            targets
            if is_first or (persist and number <= count)
            else rng.sample(targets, min(2, len(targets)))
        )
        if not mode.ieee or not mode.clamps:
            able = [
                each
                for each in targets
                if "IeeeModeBit" in claims.processors[each.processor]["has"]
            ]
            chosen = able if mode == modes[0] and is_first else rng.sample(able, min(2, len(able)))
        for wave in (32, 64) if is_opaque else (0,):
            some = [target for target in chosen if wave in (0, claims.wave_size(target))]
            if not some:
                continue
            variant = Variant(claims, rule.pattern, wave or 64, number, on_scalars)
            try:
                variant.choose_constants(rule)
            except NoMeaning as error:
                raise Fault(f"has a guard with {error}, which has no meaning") from None
            reads_mode = set(rule.root.stands_for) & {*READS_MODE, "llvm.set.rounding"}
            rounds = 64 if reads_mode else 32 if is_long and is_first else 1 if is_opaque else 4
            yield PatternCase(
                rule,
                some,
                claims,
                variant.root,
                variant.sources,
                mode,
                variant.wave,
                variant.seed,
                rounds,
                goal == "test",
            )


def claim_of(operation: Operation) -> Claim:
    return Claim(f"={operation.name}", operation.places, f"the operation {operation.name}")


def cases_of_operation(claims: Claims, operation: Operation, persist: bool) -> Iterator[Case]:
    """Compare its meaning with the IR that it stands for."""
    if persist or not operation.stands_for:
        return
    pattern = Node(
        operation.result,
        "",
        operation,
        tuple(Node(kind, chr(ord("a") + at)) for at, kind in enumerate(operation.arguments)),
    )
    processors = [
        name
        for name in claims.processors
        if any(
            rule.root is operation and name in rule.fields["processors"] for rule in claims.rules
        )
    ]
    variant = Variant(claims, pattern, 64, 0, False, as_in_llvm=True)
    variant.choose_constants(None)
    yield PatternCase(
        claim_of(operation),
        claims.targets(processors)[:1],
        claims,
        variant.root,
        variant.sources,
        FloatMode(),
        64,
        variant.seed,
        as_in_llvm=True,
    )
