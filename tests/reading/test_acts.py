"""A refusal never runs a yes, in any language, wherever it stands."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ovos_context_plugin.forms.form import Form, Step
from ovos_context_plugin.language.lexicon import lexicon
from ovos_context_plugin.language.syntax import expand
from ovos_context_plugin.language.text import Sentence
from ovos_context_plugin.reading.acts import asks_to_repeat, read_act
from ovos_context_plugin.reading.reply import Act
from tests.reading.support import answer, slots_of

# Model-written: ways to agree, ways to refuse, other clauses, and a way to take a refusal back.
WAYS = {
    "en-US": "yes|okay|sure|sounds good|go ahead; no|no thanks|not now|maybe later|I don't want it;"
    "please|thank you|what is the address|book the table|for my sister|but|um; wait, yes",
    "de-DE": "ja|okay|gerne|klingt gut; nein|jetzt nicht|lieber nicht|das will ich nicht;"
    "bitte|danke|wie ist die Adresse|für meine Schwester|aber|äh; warte, ja",
    "es-ES": "sí|vale|claro|perfecto; no|ahora no|no gracias|mejor no;"
    "por favor|gracias|cuál es la dirección|para mi hermana|pero|eh; espera, sí",
    "fr-FR": "oui|d'accord|bien sûr|parfait; non|pas maintenant|non merci|je ne veux pas;"
    "s'il te plaît|merci|quelle est l'adresse|pour ma sœur|mais|euh; attends, oui",
    "it-IT": "sì|va bene|certo|perfetto; no|non adesso|no grazie|meglio di no;"
    "per favore|grazie|qual è l'indirizzo|per mia sorella|ma|ehm; aspetta, sì",
    "nl-NL": "ja|oké|graag|prima; nee|nu niet|liever niet|dat wil ik niet;"
    "alsjeblieft|dank je|wat is het adres|voor mijn zus|maar|eh; wacht, ja",
    "pt-PT": "sim|está bem|claro|perfeito; não|agora não|não obrigado|é melhor não;"
    "por favor|obrigado|qual é a morada|para a minha irmã|mas|hum; espera, sim",
}


def ways(lang):
    return [kind.strip().split("|") for kind in WAYS[lang].split(";")]


def acts(text, lang):
    """At a gate, and at a form's read-back."""
    read_back = answer(text, Form(step=Step.CONFIRM), slots_of([], {}, lang))
    return {read_act(lexicon(lang).cues(Sentence(text))), read_back.act}


@pytest.mark.parametrize("lang", WAYS)
@settings(max_examples=300)
@given(st.data(), st.sampled_from([", ", ". ", " "]))
def test_a_refusal_anywhere_runs_no_yes(lang, data, joint):
    agreeing, refusing, others, _ = ways(lang)
    around = st.lists(st.sampled_from(agreeing + others), max_size=3)
    parts = [*data.draw(around), data.draw(st.sampled_from(refusing)), *data.draw(around)]
    assert Act.AGREED not in acts(joint.join(parts), lang)


@pytest.mark.parametrize("lang", WAYS)
def test_no_phrase_is_listed_both_to_agree_and_to_refuse(lang):
    listed = [
        Sentence(each).words for line in lexicon(lang).lines("cues.txt") for each in expand(line)
    ]
    cues = {words: lexicon(lang).cues_of(words) for words in listed}
    agreeing = {words for words in cues if cues[words] & {"yes", "consent", "okay", "approval"}}
    assert len(agreeing) > 30
    assert not {words for words in agreeing if cues[words] & {"no", "refusal", "later"}}


@pytest.mark.parametrize("lang", WAYS)
def test_each_way_alone_and_a_refusal_that_is_taken_back(lang):
    agreeing, refusing, _, [taken_back] = ways(lang)
    agreeing += [f"{each}, {taken_back}" for each in refusing]
    heard = {text: acts(text, lang) for text in agreeing + refusing}
    assert heard == {text: {Act.AGREED if text in agreeing else Act.REFUSED} for text in heard}


# Model-written: requests to hear it again, and then sentences that are none.
REPEATS = {
    "en-US": (
        "say that again|Can you say that again?|could you repeat that please|sorry, what?|pardon|"
        "what did you just say|say that one more time|I didn't catch that|come again|again",
        "why do you ask|what do you mean|do it again|repeat the song|yes|no, not again|hold on",
    ),
    "de-DE": (
        "wie bitte|Kannst du das wiederholen?|sag das bitte nochmal|was hast du gerade gesagt",
        "warum fragst du|was meinst du damit|spiel das Lied nochmal",
    ),
    "es-ES": (
        "repite por favor|¿puedes repetirlo?|dilo de nuevo|¿qué dijiste?|¿me lo repites?",
        "por qué lo preguntas|qué quieres decir|pon la canción otra vez",
    ),
    "fr-FR": (
        "répète s'il te plaît|peux-tu répéter|qu'est-ce que tu viens de dire|pardon|redis-le",
        "pourquoi tu demandes ça|comment ça|répète la chanson",
    ),
    "it-IT": (
        "ripeti per favore|puoi ripetere?|che cosa hai appena detto|dillo di nuovo",
        "perché me lo chiedi|in che senso|ripeti la canzone",
    ),
    "nl-NL": (
        "wat zei je net|kun je dat herhalen|zeg dat nog eens|herhaal dat alsjeblieft",
        "waarom vraag je dat|wat bedoel je|herhaal het liedje",
    ),
    "pt-PT": (
        "repete por favor|podes repetir?|diz isso outra vez|o que é que disseste",
        "porque perguntas|como assim|repete a música",
    ),
}


@pytest.mark.parametrize("lang", REPEATS)
def test_asking_to_hear_it_again(lang):
    requests, others = (each.split("|") for each in REPEATS[lang])
    cues = lexicon(lang).cues
    assert [each for each in requests + others if asks_to_repeat(cues(Sentence(each)))] == requests
