import re
from itertools import permutations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from causal_demo import Dag, DataError
from tests.graphs.strategies import decorated_dags

EXPORT = """dag {
bb="0,0,1,1"
"Ad spend" [exposure,pos="-1.200,0.400"]
Sales [outcome,pos="1.000,0.400"]
"Ad spend" -> Sales [pos="0.100,0.900"]
}"""


def test_an_export_from_dagitty_is_read_and_written_in_the_same_form():
    dag = Dag.parse(EXPORT)
    assert (dag.ends, dag.edges) == (("Ad spend", "Sales"), (("Ad spend", "Sales"),))
    assert dag.positions == {"Ad spend": (-1.2, 0.4), "Sales": (1, 0.4)}
    lines = EXPORT.splitlines()
    assert dag.to_text().splitlines() == [lines[0], *lines[2:4], '"Ad spend" -> Sales', "}"]


@pytest.mark.parametrize(
    ("text", "edges"),
    [
        ("a -> b <- c", "ab cb"),
        ("a->b;c->d\r\nb->d", "ab cd bd"),
        ("dag{a -> b c -> d}", "ab cd"),
        ("dag { z -> t  z -> y  t -> y }", "zt zy ty"),
        ("dag { t y z t -> y z -> y z -> t }", "ty zy zt"),
        ("dag { a b a -> b }", "ab"),
        ("{a b} -> {c d}", "ac ad bc bd"),
        ("a -> {b -> c}", "ab ac bc"),
        ("a -> b a -> b", "ab"),
        ("{" * 3000 + "a" + "}" * 3000 + " -> b", "ab"),
    ],
    ids=lambda value: value[:24],
)
def test_chains_groups_and_separators(text, edges):
    assert set(Dag.parse(text).edges) == {tuple(pair) for pair in edges.split()}


def test_one_space_separates_the_arrows_of_a_triangle_in_any_order():
    for edges in permutations([("gene", "tar"), ("gene", "cancer"), ("tar", "cancer")]):
        assert Dag.parse(" ".join(map(" -> ".join, edges))).edges == edges


@pytest.mark.parametrize("gap", ["  ", "; ", "\n"])
def test_a_plain_separator_keeps_two_words_apart(gap):
    assert Dag.parse(f"a -> ad{gap}spend -> b").edges == (("a", "ad"), ("spend", "b"))


@pytest.mark.parametrize(
    "words", ["exposure outcome latent adjusted", "e o l a", "source target u a"]
)
def test_roles_have_short_names(words):
    dag = Dag.parse(
        " ".join(f"{n} [{role}]" for n, role in zip("tyuz", words.split(), strict=True))
    )
    assert (dag.ends, dag.hidden, dag.adjusted) == (("t", "y"), {"u"}, {"z"})


def test_a_double_arrow_is_a_hidden_common_cause_with_a_free_name():
    dag = Dag.parse("U1 <-> b [beta=-0.25]; b <-> U1; U1 -> b [beta=-0.3]")
    assert dag.hidden == {"U2"}
    assert dag.coefficients == {("U1", "b"): -0.3, ("U2", "U1"): 0.5, ("U2", "b"): -0.5}


def test_a_loop_is_named_with_a_way_out():
    with pytest.raises(DataError, match=r"mkt → visits → sales → mkt.*last month's sales"):
        Dag.parse("mkt -> visits -> sales -> mkt")


@pytest.mark.parametrize("edge", [("email", "repeat-purchase"), ("préférence", "achat")])
def test_hyphens_and_accents_stay_inside_a_name(edge):
    assert Dag.parse(" -> ".join(edge)) == Dag(edge, (edge,))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("ad spend -> sales", 'Line 1, column 1: .*quotes: "ad spend"'),
        ("a -> b\nb -> net sales", 'Line 2, column 6: .*"net sales"'),
        ("season -> ad spend\nad spend -> sales", '"ad spend"'),
        ("ad spend [exposure]", '"ad spend"'),
        ("a -> ad spend -> b", 'Line 1, column 6: .*"ad spend"'),
        ("dag { a -> ad spend -> b; ad spend -> c }", '"ad spend"'),
        ("a -> ad spend -> site visits -> b", '"ad spend"'),
        ("a <- vitamin D <- b", '"vitamin D"'),
        ("a -> ad spend [outcome]", '"ad spend"'),
        ("a -> tv ad spend -> b", '"tv ad"'),
        ("a -> $5", "column 6.*quotes"),
        ("a ->", "ends too soon"),
        ("a -- b", "column 3.*not supported"),
        ("a @-> b", "not supported"),
        ("pdag { a -> b }", "only a dag"),
        ("mag { a -> b }", "only a dag"),
        ("pag { a -> b }", "only a dag"),
        ("a [selected]", "selection nodes"),
        ("a [e] b [e]", "second exposure"),
        ("a [latnet]", "latnet"),
        ("a [latent,adjusted]", "both latent and adjusted"),
        ("a -> b [beta=nan]", "beta=-0.3"),
        ("a -> b [outcome]", "own line"),
        ("a -> b [beta=1] a -> b [beta=2]", "another beta"),
        (" -> ".join(f"v{n}" for n in range(61)), "up to 60 variables"),
        ("a;" * 60_000, "limit is 100,000"),
    ],
    ids=lambda value: value[:24],
)
def test_what_cannot_be_read_is_refused_with_a_reason(text, message):
    with pytest.raises(DataError, match=message):
        Dag.parse(text)


@given(decorated_dags(), st.booleans())
def test_printing_then_parsing_gives_the_same_graph(dag, compact):
    assert Dag.parse(dag.to_text(compact=compact)) == dag


PIECES = ["dag", *"abceol", "->", "<-", "<->", "--", "beta", "pos", "1,2", "1e999"]


@settings(max_examples=200)
@given(st.lists(st.sampled_from([*PIECES, *'{}[]=;,"\\ \n@\0\ud800']) | st.text(max_size=2)))
def test_junk_gives_a_graph_or_a_message_that_names_the_place(pieces):
    for text in ("".join(pieces), " ".join(pieces), "a -> b [" + "".join(pieces) + "]"):
        try:
            dag = Dag.parse(text)
        except DataError as error:
            message = str(error)
        else:
            assert Dag.parse(dag.to_text()) == dag
            continue
        assert re.match(r"Line \d+, column \d+: |The arrows form a loop", message)
        message.encode()
