"""The manual's code runs, and its links lead somewhere."""

import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from ovos_bus_client.message import Message
from ovos_bus_client.session import Session

from tests.support import ROOT, write_files

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def sample(page, class_name):
    """Run each Python block of a page, and return one of the classes that they define."""
    names = {"__name__": __name__}
    for code in re.findall(r"```python\n(.*?)```", (ROOT / page).read_text(), re.DOTALL):
        exec(code, names)
    return names.get(class_name)


@pytest.fixture
def talk(start_chat, tmp_path):
    def talk(page, class_name, files, **settings):
        chat = start_chat(settings=settings)
        chat.load(sample(page, class_name), resources_dir=str(write_files(tmp_path, files)))
        return chat

    return talk


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_samples_load_and_links_resolve(page):
    sample(page, None)
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
            assert anchor in [each.lower().replace(" ", "-") for each in headings]


def test_the_readmes_skill(talk):
    talk("README.md", "JokeSkill", {"joke.intent": "tell me a joke", "yes.intent": "yes"}).play("""
        User: tell me a joke
        User: yes please
        OVOS: You might not get it.
        User: yes
        OVOS: (silence)
    """)


def test_the_readmes_capture_and_graph_are_what_the_commands_print(cli):
    readme, tea = (ROOT / "README.md").read_text(), ROOT / "skills_examples/tea"
    capture = re.search(r"\$ ovos-context chat \S+\n(.*?)```", readme, re.DOTALL)[1]
    typed = "\n".join(re.findall(r"^User: (.*)", capture, re.MULTILINE))
    assert re.sub(r"\d+ s left", "120 s left", cli("chat", tea, input=typed).stdout) == capture
    assert f"```mermaid\n{cli('graph', tea).stdout}```" in readme


def test_the_form(talk):
    dialogs = {f"{name}.dialog": name for name in ("ask_guests", "ask_seat", "too_many", "check")}
    files = {
        "book.intent": "book a table",
        "seat.voc": "window",
        "booked.dialog": "{guests} {seat}",
    }
    talk("docs/forms.md", "TableSkill", dialogs | files).play("""
        User: book a table for nine
        OVOS: too_many ask_guests
        User: two by the window
        User: yes
        OVOS: 2 window
    """)


def test_the_radio(talk):
    files = {
        "tune.intent": "find some {genre}",
        "which_station.dialog": "{stations}?",
        "tuned.dialog": "Here is {answer}.",
        "save_it.dialog": "Save it?",
    }
    chat = talk("docs/asking.md", "RadioSkill", files)
    chat.play("""
        User: find some jazz
        OVOS: Coast Jazz, Jazz Live and Night Jazz from Oslo?
        User: Olso
        OVOS: Do you mean Night Jazz from Oslo?
        User: no
        User: my brother always plays Coast Jazz
        OVOS: Do you mean Coast Jazz?
        User: the one from Oslo
        OVOS: Here is Night Jazz from Oslo. Save it?
        User: sure
    """)
    assert chat.skills["radioskill"].get_attribute("station") == "Night Jazz from Oslo"


def test_the_heating_knows_where_a_satellite_stands(talk):
    files = {f"{name}.dialog": name for name in ("ask_room", "ask_mode", "ask_degrees", "too_warm")}
    files |= {
        "heating.intent": "set the heating",
        "heating_set.dialog": "{room} {mode} {degrees | default('as usual')}",
    }
    chat = talk("docs/asking.md", "HeatingSkill", files)
    chat.sessions["downstairs"] = Session("downstairs", site_id="cellar").serialize()
    chat.play("""
        User: set the heating
        OVOS: ask_room
        Session: downstairs
        User: set the heating
        OVOS: ask_mode
        User: fixed
        User: twenty
        OVOS: too_warm ask_degrees
        User: twelve
        OVOS: cellar fixed 12
        User: set the heating
        User: automatic
        OVOS: cellar automatic as usual
    """)


def test_the_date_night(talk):
    files = {f"{name}.dialog": name for name in ("ask_guests", "ask_time", "taken")}
    files |= {"book.intent": "book", "date_night.intent": "date night", "booked.dialog": "{guests}"}
    talk("docs/asking.md", "TableSkill", files).play("""
        User: date night
        User: 7 pm
        OVOS: taken ask_time
        User: 8 pm
        OVOS: 2
    """)


def test_the_cellar(talk):
    cheers = "Cheers, {user.name | default('friend') | uppercase_first}."
    chat = talk("docs/memory.md", "CellarSkill", {"wine.intent": "wine", "cheers.dialog": cheers})
    assert chat.say("wine").said == ""
    chat.skills["cellarskill"].set_attribute("age", 40)
    assert chat.say("wine").said == "Cheers, Friend."
    skill = chat.skills["cellarskill"]
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(skill.wine, [Message("wine")] * 100))
    assert skill.get_attribute("glasses") == 101


def test_the_tutorial(cli, tmp_path):
    page = (ROOT / "docs/tutorial.md").read_text()
    for name, text in re.findall(r"^`(\S+)`\n\n```\w+\n(.*?)```", page, re.DOTALL | re.MULTILINE):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    commands = [line.split() for line in re.findall(r"^ovos-context (.*)", page, re.MULTILINE)]
    assert [cli(*each, cwd=tmp_path).returncode for each in commands] == [0, 0, 0]
    subprocess.run([sys.executable, "-m", "pytest", "-q"], cwd=tmp_path, check=True)
    source = tmp_path / "plants/__init__.py"
    source.write_text(source.read_text().replace('["watered"]', '["waterd"]'))
    failed, checked = (cli(*each, cwd=tmp_path).stdout for each in commands[1:])
    assert "requires plants:waterd" in failed
    assert "did you mean 'watered'" in checked
