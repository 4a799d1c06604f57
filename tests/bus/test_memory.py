from tests.support import EXAMPLES


def test_a_name_survives_a_restart_of_every_process(rig):
    rig.start_core()
    rig.start_skills(EXAMPLES / "remember")
    rig.client.say("my name is Ana")
    rig.client.say("call me bo", "hall")
    for name in list(rig.processes):
        rig.kill(name)
    rig.start_bus()
    rig.start_core()
    rig.start_skills(EXAMPLES / "remember")
    said = [rig.client.say("I'm home", room) for room in ("default", "hall", "den")]
    assert said[:2] == ["Welcome back, Ana.", "Welcome back, Bo."]
    assert said[2].startswith("We haven't met")
    rig.client.say("forget me", "hall")
    assert rig.client.say("yes", "hall") == "Done. We have never met."
    assert rig.client.say("I'm home", "hall") == said[2]
