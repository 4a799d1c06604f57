from pathlib import Path

from setuptools import find_packages, setup

PACKAGE = "ovos_context_plugin"
BUNDLED = {f"{PACKAGE}.{folder}": folder for folder in ("locale", "skills_examples")}

setup(
    name="ovos-context-plugin",
    version="0.1.0",
    description="Conversational context, follow-ups and forms for OpenVoiceOS",
    long_description=Path(__file__).with_name("README.md").read_text(encoding="utf-8"),
    long_description_content_type="text/markdown",
    license="Apache-2.0",
    python_requires=">=3.10",
    packages=[*find_packages(include=[PACKAGE, f"{PACKAGE}.*"]), *BUNDLED],
    package_dir=BUNDLED,
    package_data={PACKAGE: ["py.typed"], **{name: ["**/*"] for name in BUNDLED}},
    exclude_package_data={"": ["*.pyc"]},
    # No bound names a pre-release: pip would then be free to move a device to one.
    install_requires=[
        "ovos-workshop>=7.0.6",
        "ovos-utils>=0.8.5",
        "ovos-bus-client>=1.5.0",
        "ovos-plugin-manager>=2.2.0",
        "ovos-adapt-parser>=1.0.9",
        "ovos-number-parser",
        "ovos-date-parser",
        "jinja2>=3.1.6",
        "click>=8.1",
        "packaging>=22",
        "langcodes>=3.3",
        "requests>=2.26",
    ],
    extras_require={
        "padatious": ["ovos-padatious>=1.4.3"],
        "redis": ["redis>=5"],
        "tools": ["ovos-core>=2.1.1"],
    },
    entry_points={
        "opm.pipeline": [
            f"ovos-context-pipeline-plugin = {PACKAGE}.plugin.pipeline:ContextPipeline"
        ],
        "pytest11": [f"{PACKAGE}.tools.harness.fixture = {PACKAGE}.tools.harness.fixture"],
        "opm.agents.memory": [
            f"ovos-context-memory-plugin = {PACKAGE}.plugin.persona:ContextMemory"
        ],
        "console_scripts": [f"ovos-context = {PACKAGE}.tools.cli.main:main"],
    },
)
