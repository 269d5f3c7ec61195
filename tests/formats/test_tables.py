import csv
import random

import pytest

import symmdp as sm
from symmdp.formats import parse_table, table_text, write_file
from symmdp.formats.spreadsheet import from_table, to_table

HEADER = "state,action,next,probability,reward\n"
CLEAN = HEADER + "high,search,high,0.6,r\nhigh,search,low,0.4,-1.5\nlow,wait,flat,1,0\n"


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace(",", ";").replace(".", ","),
        CLEAN.replace(",", "\t").replace(".", ","),
        CLEAN.replace(",", " , "),
        CLEAN.replace("0.6", '"0,6"').replace("0.4", "40%"),
        "My robot, week 3\n\n,,,,\n" + CLEAN.replace("\n", ",,\n\n"),
        CLEAN.replace(HEADER, "STATE,Action,Next state,P,Reward,comment\n# a remark\n"),
        "\n".join(",".join(reversed(line.split(","))) for line in CLEAN.splitlines()),
    ],
)
def test_a_table_as_people_save_it(tmp_path, text):
    write_file(tmp_path / "robot.CSV", text)
    mdp = sm.load(tmp_path / "robot.CSV")
    assert mdp.rows == from_table(CLEAN).rows
    assert mdp.notes[:2] == ("Taken as parameters: r.", "Taken as terminal, having no action: flat.")


@pytest.mark.parametrize(
    "text, line, cause",
    [
        *[
            (CLEAN.replace("flat", slip), 4, "did you mean")
            for slip in ("High", "hi gh", "hihg", "lo", "loww")
        ],
        (CLEAN.replace("probability", "probabilty"), 1, "is probabilty misspelt"),
        (CLEAN.replace("reward", "rewrd"), 1, "no column reward"),
        (CLEAN.replace("reward", "reward,discount"), 1, "cannot declare discount"),
        (CLEAN.replace("0.4", "0,4"), 3, "6 cells"),
        (CLEAN.replace("-1.5", ""), 3, "column reward is empty"),
        (CLEAN.replace("-1.5", "(1.5)"), 3, "write 1.5 or -1.5"),
        (CLEAN.replace("-1.5", '"1,200.5"'), 3, "thousands"),
        (CLEAN + "LOW,run,high,1,0", 5, "LOW is spelt low on line 4"),
        (CLEAN + "low.,run,high,1,0", 5, "is spelt low on line 4"),
        (CLEAN + "\uff4cow,run,high,1,0", 5, "is spelt low on line 4"),
        (CLEAN.replace("reward", "reward,symmdp_version").replace("-1.5", "-1.5,2"), 3, "version 2"),
        (CLEAN.replace("-1.5", "NaN"), 3, "not a number"),
        (CLEAN.replace("-1.5", "02-Jan"), 3, "is a date"),
        (CLEAN.replace("-1.5", '"1,500"'), 3, "two readings"),
        (CLEAN.replace(",", ";").replace(".", ",").replace("-1,5", "1.500"), 3, "two readings"),
        (CLEAN.replace("0.4", "0.3"), 2, "sum to 0.9"),
        (HEADER, 1, "no rows"),
    ],
)
def test_a_doubtful_table_is_refused(text, line, cause):
    with pytest.raises(sm.InputError, match=cause) as refusal:
        from_table(text)
    assert refusal.value.line == line


def test_short_names_and_other_digits_are_not_slips():
    mdp = from_table("state,next,p\nA,B,1/2\nA,room10,1/2\nroom1,room2,1\n")
    assert (list(mdp.terminal), mdp.has_actions) == (["B", "room10", "room2"], False)


def test_no_cell_that_is_written_is_a_formula():
    cells = ["=1+1", "+1", "-r", "@x", "'=y", "-2.5", "it's"]
    text = table_text([["x"], *([cell] for cell in cells)])
    assert text.replace(",1", "").split()[1:] == ["'=1+1", "'+1", "'-r", "'@x", "''=y", "-2.5", "it's"]
    assert [record["x"] for record in parse_table(text, {"x": []}).records] == cells


@pytest.mark.parametrize("separator", ",\t")
def test_a_round_trip_keeps_every_outcome(separator):
    rows = [("-1", "+1", "a, b", "p", "-r"), ("-1", "+1", "-1", "1 - p", 1.125)]
    mdp = sm.MDP(rows, terminal=["a, b"], parameters=["p", "r"], entry_rewards={"-1": "1/3"})
    assert from_table(to_table(mdp, separator)).outcomes == mdp.outcomes


def test_a_written_table_has_its_version_in_a_plain_column():
    mdp = from_table(CLEAN)
    text = to_table(mdp)
    assert [row["symmdp_version"] for row in csv.DictReader(text.splitlines())] == ["1"] * 3
    assert from_table(text).notes == mdp.notes
    edited = text.replace(",1\r", ",1.0\r") + "low,rest,low,1,0\n"
    assert from_table(edited).actions("low") == ("wait", "rest")


def test_a_damaged_table_is_read_or_refused_but_never_crashes():
    rng, refused = random.Random(0), 0
    for _ in range(400):
        i = rng.randrange(len(CLEAN))
        try:
            from_table(CLEAN[:i] + rng.choice(',;"\n\0 (x1%') + CLEAN[i + rng.randrange(3) :])
        except sm.InputError as error:
            refused += 1
            assert error.line, error
    assert refused > 200
