from contextlib import closing

from ovos_context_plugin import PLUGIN_ID
from tests.bus.rig import Rig
from tests.server import Server
from tests.support import EXAMPLES


def test_a_model_is_told_what_a_skill_in_another_process_said(tmp_path):
    with (
        closing(Server()) as server,
        Rig(tmp_path, config={"intents": {PLUGIN_ID: {"llm": {"url": server.url}}}}) as rig,
    ):
        rig.start_core()
        rig.start_skills(EXAMPLES / "people", name="people")
        rig.start_skills(EXAMPLES / "explain")
        said = rig.client.say("who is Marie Curie", "hall")
        assert rig.client.say("explain her work", "hall") == "Fine."
        assert [text for _, text in server.requests[0].chat[1:]] == [
            *("who is Marie Curie", said, "explain her work")
        ]
