"""Random calls of the text, format, arithmetic and list predicates, as Prolog text."""

from collections.abc import Callable
from dataclasses import dataclass
from random import Random

Maker = Callable[[Random], str]


@dataclass(frozen=True)
class Call:
    name: str
    goal: str
    has_wrong_argument: bool = False


def one_of(choices: str) -> Maker:
    """Choices are separated by two spaces."""
    return lambda chance: chance.choice(choices.split("  "))


def either(*makers: Maker) -> Maker:
    return lambda chance: chance.choice(makers)(chance)


def list_of(item: Maker) -> Maker:
    return lambda chance: f"[{','.join(item(chance) for _ in range(chance.randrange(5)))}]"


def letters(chance: Random) -> str:
    return "".join(chance.choices("aaabb  ,,A1_é中", k=chance.randrange(chance.choice([3, 7]))))


def atom(chance: Random) -> str:
    return f"'{letters(chance)}'"


def string(chance: Random) -> str:
    return f'"{letters(chance)}"'


def codes(chance: Random) -> str:
    return f"`{letters(chance)}`"


def chars(chance: Random) -> str:
    return f"[{','.join(map(repr, letters(chance)))}]"


def numeral(chance: Random) -> str:
    pieces = ["1", "0", "25", "7", "-", "+", " ", ".", "e", "E", "0x", "0b", "f", "r", "_", "Inf"]
    weights = [6, 4, 6, 6] + [1] * 12
    return "".join(chance.choices(pieces, weights, k=chance.randint(1, 4)))


def ordered_set(chance: Random) -> str:
    return f"[{','.join(sorted(chance.sample('123abcd', chance.randrange(5))))}]"


small = one_of("0  1  2  3  4")
integer = either(
    small,
    one_of("-1  -2  -7  10  63  64  255  1000003  -1234567"),
    one_of(
        "576460752303423487  576460752303423488  -576460752303423488  9007199254740993  "
        "9223372036854775807  -9223372036854775808  9223372036854775808  "
        "100000000000000000000  -1267650600228229401496703205377"
    ),
)
real = one_of("0.0  -0.0  1.0  -1.0  0.5  2.5  -2.5  0.1  3.14159  1234.5678  1.0e10  1.0e-7")
extreme = one_of("1.0e308  5.0e-324  1.0e22  inf  -inf  nan  pi  e  epsilon")
ratio = one_of("1r2  -1r3  22r7  4r9")
number = either(integer, integer, real, real, ratio)
atomic = either(atom, atom, string, string, small, real)
item = one_of('a  a  b  c  1  1  2  1.0  "s"  f(a)  g(1,2)  [a]')
term = either(item, atom, string, number, one_of("-(1)  -a  1-2  a:b:c  [a|b]  {a}  'X'  (a,b)"))
wrong = one_of(
    '_  _  foo  f(x)  -1  1.5  "s"  [a|_]  [a|b]  [_]  [f(x)]  []  100000000000000000000'
)

KINDS: dict[str, Maker] = {
    "atom": atom,
    "string": string,
    "codes": codes,
    "chars": chars,
    "atomic": atomic,
    "text": either(atom, string, codes, chars),
    "short": one_of('a  b  \',\'  \' \'  \'\'  ab  é  "a"  ", "  ""  " "'),
    "char": one_of("a  z  'A'  'F'  '0'  '9'  '_'  ' '  '\\t'  '\\n'  '.'  '('  +  é  'É'  中  €"),
    "code": one_of("97  122  65  48  57  95  32  9  10  46  40  0  127  233  201  20013  8364"),
    "class": one_of(
        "alnum  alpha  csym  csymf  ascii  white  cntrl  digit  space  graph  print  upper  lower  "
        "punct  end_of_line  newline  period  quote  digit(W)  xdigit(W)  upper(W)  lower(W)  "
        "to_lower(W)  to_upper(W)  digit(9)  upper(a)  lower('A')  to_lower(a)  to_upper(a)  "
        "prolog_symbol  prolog_var_start  prolog_atom_start  prolog_identifier_continue"
    ),
    "numeral_atom": lambda chance: f"'{numeral(chance)}'",
    "numeral_string": lambda chance: f'"{numeral(chance)}"',
    "numeral_codes": lambda chance: f"`{numeral(chance)}`",
    "sink": one_of("atom(S)  string(S)  codes(S)  chars(S)"),
    "small": small,
    "integer": integer,
    "number": number,
    "item": item,
    "term": term,
    "list": list_of(item),
    "lists": list_of(list_of(item)),
    "atomics": list_of(atomic),
    "numbers": list_of(either(small, small, real)),
    "pairs": list_of(lambda chance: f"{item(chance)}-{small(chance)}"),
    "set": ordered_set,
    "sets": list_of(ordered_set),
    "order": one_of("@<  @=<  @>  @>="),
    "test": one_of("atom  integer  ==(a)  @<(b)"),
    "map": one_of("=  succ  atom_length"),
    "fold": one_of("plus  atom_concat"),
    "comparison": one_of("compare"),
}

# One predicate an entry, with the kind of each argument. `?` marks one that is often unbound,
# and `-` one that nearly always is.
TEXT = """
atom_length atomic -small; string_length text -small; atom_chars ?atomic ?chars;
atom_codes ?atomic ?codes; char_code ?char ?code; atom_string ?atomic ?string;
number_codes -number ?numeral_codes; number_chars ?number -chars; name -atomic ?numeral_codes;
atom_number ?numeral_atom -number; number_string -number ?numeral_string; name atomic -codes;
term_to_atom term -atom; term_string term -string; string_chars ?text ?chars;
string_codes ?text ?codes; string_to_atom ?text ?atom; text_to_string text -string;
string_code ?small text -code; get_string_code small text -code; upcase_atom atomic -atom;
downcase_atom atomic -atom; string_upper atomic -string; string_lower atomic -string;
atom_concat ?short ?atomic ?atomic; string_concat ?atomic ?short ?atomic;
sub_atom atomic ?small ?small -small -short; sub_atom atomic -small -small ?small ?short;
sub_string atomic ?small ?small -small -short; sub_string atomic -small -small ?small ?short;
sub_atom_icasechk atom -small short; atomic_list_concat atomics -atom;
atomic_list_concat ?atomics short ?atomic; atomics_to_string atomics -string;
split_string text short short -atomics; normalize_space sink atomic; string_lines string -list;
char_type ?char ?class; code_type ?code ?class
"""
LISTS = """
length ?list ?small; is_list list; member ?item ?list; memberchk ?item list;
append ?list ?list ?list; append lists -list; prefix ?list list; select ?item ?list ?list;
selectchk item list -list; select ?item list item -list; selectchk item list item -list;
nextto ?item ?item list; delete list item -list; nth0 ?small ?list ?item; nth1 ?small ?list ?item;
nth0 ?small ?list ?item -list; nth1 ?small list -item -list; last ?list -item;
same_length ?list ?list; reverse list -list; permutation ?list -list; flatten lists -list;
clumped list -pairs; subseq list -list -list; max_member -item list; min_member -item list;
sum_list numbers -number; sumlist numbers -number; max_list numbers -number;
min_list numbers -number; numlist small small -list; is_set list; list_to_set list -list;
intersection list list -list; union list list -list; subset list list; subtract list list -list;
proper_length list -small; sort list -list; msort list -list; keysort pairs -pairs;
sort small order pairs -list; predsort comparison list -list;
pairs_keys_values ?pairs ?list -list; pairs_keys pairs -list; pairs_values pairs -list;
transpose_pairs pairs -pairs; group_pairs_by_key pairs -pairs; list_to_ord_set list -set;
ord_union set set -set; ord_union sets -set; ord_subtract set set -set; ord_memberchk item set;
ord_intersection set set -set; ord_add_element set item -set; ord_del_element set item -set;
ord_subset set set; ord_symdiff set set -set; ord_disjoint set set; include test list -list;
exclude test list -list; partition test list -list -list; maplist test list;
maplist map list -list; convlist map list -list; foldl fold numbers small -number
"""
NUMBERS = """
succ ?integer ?integer; plus ?integer ?integer ?integer; between small small ?small;
divmod integer integer -integer -integer; rational number -integer -integer;
nth_integer_root_and_remainder small integer -integer -integer
"""
UNARY = """- + \\ abs sign msb lsb popcount float integer round truncate floor ceiling sqrt exp log
log10 float_integer_part float_fractional_part rational rationalize numerator denominator sin cos
tan asin acos atan sinh cosh tanh asinh acosh atanh erf erfc lgamma""".split()
BINARY = "+ - * / ** ^ min max minr maxr cmpr rdiv atan2 copysign nexttoward".split()
INTEGER_BINARY = "// mod rem div << >> /\\ \\/ xor gcd lcm getbit".split()
COMPARISONS = "=:= =\\= < > =< >=".split()

# Each directive with the kinds of its arguments.
DIRECTIVES = """
~w term; ~q term; ~p term; ~k item; ~a atomic; ~s codes; ~s string; ~d integer; ~2d integer;
~D integer; ~2D integer; ~I integer; ~f number; ~0f number; ~2f number; ~20f number; ~e number;
~3e number; ~g number; ~c code; ~3c code; ~*c small code; ~8r integer; ~16r integer; ~36R integer;
~i term; ~n; ~2n; ~N; ~~; ~t; ~t; ~`-t; ~6|; ~12|; ~|; ~+; ~4+; ~*| small; ab; é
"""


def entries(table: str) -> list[list[str]]:
    return [entry.split() for entry in table.split(";")]


def make_arguments(kinds: list[str], chance: Random) -> tuple[list[str], bool]:
    """A third of all calls get one argument that is probably wrong."""
    made = []
    for position, kind in enumerate(kinds):
        unbound = chance.random() < {"?": 0.5, "-": 0.9}.get(kind[0], 0)
        made.append(f"V{position}" if unbound else KINDS[kind.lstrip("?-")](chance))
    spoiled = bool(made) and chance.random() < 1 / 3
    if spoiled:
        made[chance.randrange(len(made))] = wrong(chance)
    return made, spoiled


def predicate_call(table: str, chance: Random) -> Call:
    name, *kinds = chance.choice(entries(table))
    made, spoiled = make_arguments(kinds, chance)
    return Call(name, f"{name}({', '.join(made)})", spoiled)


def format_call(chance: Random) -> Call:
    chosen = chance.choices(entries(DIRECTIVES), k=chance.choice([1, 1, 2, 5]))
    made, spoiled = make_arguments([kind for _, *kinds in chosen for kind in kinds], chance)
    if chance.random() < 0.03:
        made, spoiled = made[1:] if made else ["extra"], True
    text = "".join(directive for directive, *_ in chosen)
    name = chosen[0][0] if len(chosen) == 1 else "format"
    return Call(name, f'format("{text}", [{", ".join(made)}])', spoiled)


def arithmetic_call(chance: Random) -> Call:
    """One function a call, so that a difference names its cause."""
    if chance.random() < 0.1:
        return predicate_call(NUMBERS, chance)
    name = chance.choice(UNARY + (BINARY + INTEGER_BINARY) * 2 + COMPARISONS + ["powm"])
    arities = [1] * (name in UNARY) + [2] * (name in BINARY + INTEGER_BINARY + COMPARISONS)
    operand = either(*[number] * 5, extreme)
    if name in [*INTEGER_BINARY, "powm"]:
        operand = either(*[integer] * 15, operand)
    made = [operand(chance) for _ in range(chance.choice(arities or [3]))]
    spoiled = chance.random() < 0.1
    if spoiled:
        made[chance.randrange(len(made))] = wrong(chance)
    text = f"{name}({', '.join(made)})"
    return Call(name, text if name in COMPARISONS else f"X is {text}", spoiled)


GROUPS: dict[str, Callable[[Random], Call]] = {
    "text": lambda chance: predicate_call(TEXT, chance),
    "format": format_call,
    "arithmetic": arithmetic_call,
    "lists": lambda chance: predicate_call(LISTS, chance),
}
