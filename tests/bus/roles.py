"""A rig's roles: ``core``, ``scheduler``, or ``skills [--patient] FOLDER_OR_MODULE:CLASS...``."""

import sys
from importlib import import_module
from pathlib import Path
from threading import Event

from ovos_bus_client import Message, MessageBusClient
from ovos_bus_client.util.scheduler import EventScheduler
from ovos_core.intent_services.service import IntentService

from ovos_context_plugin.skill import link
from ovos_context_plugin.tools.harness.skills import SkillFolder


def core(bus):
    service = IntentService(bus, preload_pipelines=False)
    service.handle_reload_pipelines(Message("intent.service.pipelines.reload"))
    return service


def skills(bus, *names):
    loaded = []
    for name in names:
        if name == "--patient":  # On a busy machine, core's backlog can outlast a skill's wait.
            link.ANSWER_SECONDS = 60
            continue
        if ":" in name:
            module, _, class_name = name.partition(":")
            skill_class, skill_id = getattr(import_module(module), class_name), class_name.lower()
        else:
            folder = SkillFolder.at(Path(name))
            skill_class, skill_id = folder.load_class(), folder.skill_id
        loaded.append(skill_class(bus=bus, skill_id=skill_id))
    bus.wait_for_response(Message("mycroft.skills.train"), "mycroft.skills.trained", 60)
    return loaded


if __name__ == "__main__":
    bus = MessageBusClient()
    bus.run_in_thread()
    bus.connected_event.wait()
    roles = {"core": core, "scheduler": EventScheduler, "skills": skills}
    running = roles[sys.argv[1]](bus, *sys.argv[2:])
    bus.emit(Message("test.ready"))
    Event().wait()
