"""The real ovos-persona, as the last stage of an assistant's pipeline."""

import json

from ovos_bus_client.session import SessionManager
from ovos_config import Configuration

from tests.support import EXAMPLES

PERSONA, MEMORY = "ovos-persona-pipeline-plugin", "ovos-context-memory-plugin"


def with_persona(make_assistant, folder, engine, settings=None, **memory):
    from ovos_persona import PersonaService  # noqa: PLC0415 - on the alpha stack only

    persona = {
        "memory_module": MEMORY,
        MEMORY: memory,
        "handlers": ["ovos-chat-openai-plugin"],
        "ovos-chat-openai-plugin": {"allow_system_prompts": True, **engine},
    }
    (folder / "Sage.json").write_text(json.dumps(persona))
    ovos = make_assistant(settings=settings)
    # The personas that come in packages would call remote servers.
    config = {"personas_path": str(folder), "ignore_plugin_personas": True, "handle_fallback": True}
    ovos.service.pipeline_plugins[PERSONA] = PersonaService(ovos.bus, config)
    Configuration()["intents"]["pipeline"].append(f"{PERSONA}-low")
    SessionManager.reset_default_session()
    ovos.load(EXAMPLES / "people")
    return ovos
