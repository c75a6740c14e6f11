"""Tells "and what does it cost?" from a question with a topic of its own, in any language."""

import re

from omos.retriever.ports import Embedder

# Questions that name no topic. The embedding model carries them into other languages.
_TOPICLESS = """
What does it cost? | How much is it? | Is it free? | Do I have to pay for it? | Who pays for that?
How long does it take? | How long is it valid? | How long does it last? | How often? | How many?
When? | When does it start? | When is it open? | What are the opening hours? | Is there a deadline?
Where? | Where is that? | Where can I get it? | Where can I do that? | Where do I have to go?
What is the address? | What is the phone number? | How can I contact them? | Is there a website?
Where do I apply for it? | How do I apply? | How do I sign up for it? | Can I do it online?
Which documents do I need? | What do I need for that? | What do I have to bring? | Is there a form?
Do I need an appointment? | Who can help me with that? | Who is responsible for that?
Who can get it? | Who can take part? | What are the requirements? | Am I entitled to it?
From what age? | Up to what age? | Does that also apply to children? | And for children?
And for adults? | And for my wife? | And for my husband? | Does that apply to me too?
How much do I get? | How much money is that? | When do I get it back? | Can it be extended?
Is it mandatory? | Do I have to do that? | Is that allowed? | What happens if I don't?
What happens after that? | And then? | What if it is rejected? | Are there exceptions?
How does that work? | What does that mean? | Why? | Tell me more about it. | In which languages?
Was kostet das? | Ist das kostenlos? | Wie lange dauert das? | Wie lange gilt er? | Wie hoch ist es?
Wo bekomme ich das? | Wo kann ich das beantragen? | Wo melde ich mich dafür an? | Geht das online?
Welche Unterlagen brauche ich dafür? | Brauche ich einen Termin? | Gilt das auch für Kinder?
Bekomme ich sie zurück? | Wann haben die geöffnet? | Wer hilft mir dabei? | Muss ich das machen?
"""
_OPENS_WITH_AND = re.compile(
    r"(?:und|aber|and|but|what about|et|mais|y|e|și|si|dar|iar|a|i|ve|peki|ya|а|и|і|й|но|та|و|طيب"
    r"|خب|بعد)\b",
    re.IGNORECASE,
)
_LIKENESS = 0.78
_LIKENESS_AFTER_AND = 0.62
_MOST_WORDS = 10


class FollowUps:
    def __init__(self, embedder: Embedder) -> None:
        self._embedder = embedder
        self._topicless = embedder.embed(re.split(r" \| |\n", _TOPICLESS.strip()))

    def leans_on_context(self, text: str) -> bool:
        if len(text.split()) > _MOST_WORDS:
            return False
        likeness = float((self._topicless @ self._embedder.embed([text])[0]).max())
        return likeness >= (_LIKENESS_AFTER_AND if _OPENS_WITH_AND.match(text) else _LIKENESS)
