"""A skill's files and its speech, with the skill and core in processes of their own."""

from tests.tools.sources import write_skill

BODY = """
    @intent_handler("open.intent", voc_blacklist=["absent"])
    @intent_handler("gated.intent", excludes_context=["never"])
    def tell(self, message):
        self.speak_dialog("told", {"the-value": message.data.get("x")})
"""
FILES = {
    "open.intent": "dim to {x}%\n(broken\n播放{x}\ncall me {x} now",
    "gated.intent": "take the {x}th\nlook up {x}\norder :0 tea",
    "x.blacklist": "stuff",
    "told.dialog": "<p>{the-value}</p>",
}
TOLD = {
    "dim to 50%": "50",
    "播放七里香": "七里香",
    "call me <break time='99s'/> now": "‹break time='99s'/›",
    "take the 4th": "4",
    "look up moths": "moths",
    "look up stuff": "",
    "order green tea": "",
}


def test_slots_blacklists_and_markup(rig, tmp_path):
    rig.start_core()
    rig.start_skills(write_skill(tmp_path / "teller", BODY, FILES))
    for session in "default", "hall":
        said = {each: rig.client.say(each, session) for each in TOLD}
        assert said == {each: f"<p>{value}</p>" for each, value in TOLD.items()}
