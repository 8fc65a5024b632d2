"""What the arguments of `gofish tournament` name."""

import os

import pytest
from click.testing import CliRunner

from gofish.cli import main
from gofish.tools.arena.specs import BuiltIn, Function, Program, read_spec
from gofish.tools.arena.submissions import read_entrants


def read(*arguments):
    warnings = []
    return {entrant.name: entrant for entrant in read_entrants(arguments, warnings.append)}, warnings


def test_each_file_and_each_folder_with_a_bot_is_an_entrant_and_the_rest_is_named(write):
    names = ["random", "di.loop.final", "Zoë O'Neil", "a=b", "c:d", "-x", "李"]
    litter = ["__MACOSX/ada/bot.py", "._random.py", ".DS_Store", "_template.py"]
    others = ["team 1/bot.py", "team 1/helper.py", "bo/main.py", "cy/cy/bot.py", "notes.txt", "two\nlines.py.txt"]
    for path in [*(f"{name}.py" for name in names), os.fsdecode(b"J\x81rg.py"), *litter, *others]:
        write(f"subs/{path}", "")
    entrants, warnings = read("subs")
    assert set(entrants) == {*names, "J\ufffdrg", "team 1"}
    assert warnings == [
        "Skipped subs/bo: it has no bot.py.",
        "Skipped subs/cy: it has no bot.py of its own, only cy/bot.py.",
        "Skipped subs/notes.txt: it is not a .py file.",
        "Skipped subs/two\nlines.py.txt: it is not a .py file.",
    ]


def test_a_name_that_is_taken_gets_a_number_that_is_nobodys_own(write):
    for path in ["a/ada/bot.py", "a/ada.py", "a/hard.py", "b/ada (2).py", "b/ada.py"]:
        write(path, "")
    entrants, warnings = read("a", "b", "hard")
    assert entrants.pop("hard") == BuiltIn("hard", "hard")
    assert {name: entrant.source.label for name, entrant in entrants.items()} == {
        "ada": "ada/bot.py",
        "ada (3)": "a/ada.py",
        "hard (2)": "a/hard.py",
        "ada (2)": "b/ada (2).py",
        "ada (4)": "b/ada.py",
    }
    assert "a/hard.py plays as hard (2), since hard is taken." in warnings


def test_letter_case_matters_no_more_than_on_windows(write):
    for path in ["subs/ADA.PY", "subs/bo/Bot.py"]:
        write(path, "")
    assert [entrant.source.label for entrant in read("subs")[0].values()] == ["subs/ADA.PY", "bo/Bot.py"]


def test_one_students_folder_is_not_taken_for_a_class_in_silence(write):
    write("ada/bot.py", "")
    assert "name the folder that holds it" in read("ada")[1][0]


def test_a_folder_hides_no_built_in_bot(write):
    write("hard/ada.py", "")
    assert (list(read("hard")[0]), list(read("hard/")[0])) == (["hard"], ["ada"])


@pytest.mark.parametrize(
    ("text", "kind", "name"),
    [
        ("./subs/ada.py", Function, "./subs/ada.py"),
        ("rate=0.1/bot.py", Function, "rate=0.1/bot.py"),
        ("Ada L. (2b): #1/3=subs/ada.py", Function, "Ada L. (2b): #1/3"),
        ("two words=easy", BuiltIn, "two words"),
        ("exec:env LEVEL=easy", Program, "exec:env LEVEL=easy"),
        ("my bot=exec:env A=subs/ada.py", Program, "my bot"),
    ],
)
def test_a_bot_is_named_as_typed_or_by_all_before_the_equals_sign(write, text, kind, name):
    write("subs/ada.py", "")
    write("rate=0.1/bot.py", "")
    spec = read_spec(text)
    assert (type(spec), spec.name) == (kind, name)


@pytest.mark.parametrize(
    ("words", "advice"),
    [
        (["easy"], "Name 2 to 256 bots, not 1"),
        ([f"n{number}=easy" for number in range(257)], "Name 2 to 256 bots, not 257"),
        (["easy", "Easy"], "More than one entrant is called easy"),
        (["a b=easy", "a b=hard"], "More than one entrant is called a b"),
        (["easy", "exec:no-such-program"], "There is no program"),
        (["easy", "nowhere.py"], "There is no file nowhere.py"),
        (["easy", "nowhere.py:choose"], "No module named"),
        (["easy", "mistyped/json.py:loads"], "No module named"),
        (["easy", "hard", "empty/"], "The folder empty has no NAME.py"),
        (["easy", "hard", "--csv", "nowhere/grades.csv"], "There is no folder nowhere"),
        (["easy", "hard", "--csv", "empty"], "is a directory"),
        (["easy", "hard", "--move-seconds", "nan"], "more than 0"),
        (["easy", "hard", "--jobs", "0"], "--jobs"),
        (["easy", "hard", "--rule", "giving=some"], "choice or all"),
    ],
)
def test_bad_input_exits_2_with_one_line(write, words, advice):
    write("empty/.DS_Store", "")
    result = CliRunner().invoke(main, ["tournament", *words], catch_exceptions=False)
    assert (result.exit_code, result.stdout, len(result.stderr.splitlines())) == (2, "", 1)
    assert advice in result.stderr
