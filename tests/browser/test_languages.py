import json
import re

import pytest
from playwright.sync_api import expect

from gofish.domain.presenters.language import LANGUAGES
from tests.browser.visitor import story
from tests.support.games import dealt, seated
from tests.support.processes import ROOT

WEB = ROOT / "service/gofish/web"
CATALOGUES = {file.stem: json.loads(file.read_text(encoding="utf-8")) for file in (WEB / "languages").glob("*.json")}


def test_the_page_and_the_server_have_the_same_languages(visit):
    listed = visit().page.request.get("/web/site.json").json()["languages"]
    assert sorted(listed) == sorted(CATALOGUES) == sorted(LANGUAGES)


@pytest.mark.parametrize("code", sorted(CATALOGUES))
def test_every_catalogue_has_the_same_keys_and_blanks(code):
    english, other = CATALOGUES["en"], CATALOGUES[code]
    assert list(other) == list(english)
    for key in english:
        if key.startswith("rank."):
            assert other[key].keys() == other["rank.A"].keys()
            assert other[key].items() <= LANGUAGES[code].forms[key.removeprefix("rank.")].items()
        else:
            assert _blanks(other, key) == _blanks(english, key), key


def test_every_key_that_the_code_names_is_in_the_catalogue():
    code = "".join(file.read_text(encoding="utf-8") for file in WEB.rglob("*.js"))
    assert set(re.findall(r'\bt\("([^"]+)"', code)) <= CATALOGUES["en"].keys()


def test_no_turkish_sentence_puts_a_suffix_on_a_name():
    assert not re.findall(r"\{names?\}['’\w]", json.dumps(CATALOGUES["tr"], ensure_ascii=False))


def test_the_table_speaks_the_browsers_language_until_it_is_switched(visit, ada, bo):
    game = seated(ada, bo, give_policy="decide", **dealt("8C 2C 3D KH / 8D 2H 5S JC"))
    visitor = visit(ada, game, locale="tr-TR")
    page = visitor.page
    expect(page.locator("html")).to_have_attribute("lang", "tr")
    visitor.button("İpucu").click()
    expect(page.locator(".why")).to_have_text(ada.get(game, "hint", lang="tr").ok["why"])
    visitor.button("Papazlar: kupa papazı").press("Escape")
    visitor.button("Papazlar: kupa papazı").click()
    visitor.button("Sor: Bo").click()
    expect(visitor.prompt).to_have_text("Bo düşünüyor…")
    assert bo.post(game, "ask", rank="2").ok
    expect(visitor.seat(1).locator(".speech")).to_have_text("İkilin var mı?")
    expect(visitor.log).to_have_text(story(ada, game, lang="tr"))

    page.get_by_label("Dil", exact=True).select_option(label="English")
    expect(visitor.log).to_have_text(story(ada, game))
    page.reload()
    expect(visitor.prompt).to_contain_text("Bo asks for your twos.")


def test_a_language_without_a_catalogue_gets_english(visit):
    visitor = visit(locale="ja-JP")
    visitor.page.goto("/")
    expect(visitor.button("Play a bot")).to_be_visible()


def _blanks(catalogue, key):
    """What an entry asks to have filled in, with any form of a rank counted as the rank."""
    entry = catalogue[key]
    names = re.findall(r"\{(\w+)\}", entry if isinstance(entry, str) else entry["other"])
    return {"rank" if name.lower() in catalogue["rank.A"] else name for name in names}
