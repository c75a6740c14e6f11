"""The wordings of a rejection, deportation, the loss of a home or a job, and of how to appeal."""

from omos.letters.figures import any_of

_REMEDY = r"\b(?:widerspruch|einspruch|klage|beschwerde|berufung)\b"
_CONTRACT = r"(?:miet|arbeits|ausbildungs)(?:verhältnis|vertrag)"
_HOME = r"\b(?:wohnung|unterkunft|zimmer|wohnräume|mieträume)\b"
_APPEAL = (
    r"rechts(?:behe[li1]fs?|mitte[li1])|angefochten|anfechten|einlegung de[sr] (?:ein|wider|kl)",
    rf"{_REMEDY}.{{0,200}}\b(?:erh[eo]ben|ein(?:zu)?legen|eingelegt|zulässig|statthaft|ein\.)",
    rf"{_REMEDY}.{{0,40}}\b(?:innerhalb|binnen)|(?:widerspruchs|einspruchs|klage)frist",
    r"gegen d\w+ \w*(?:bescheid|entscheidung|beschluss|urteil|verfügung|befehl)",
    r"\b(?:right (?:of|to)|may|can|lodge an?|file an?) (?:appeal|objection)|legal remed",
)
_DEPORTATION = (
    r"(?<!aussetzung der )abschiebung(?!sverbot)|abgeschoben|abzuschieben|\bausweisung",
    r"ausreise(?:aufford|frist|pflicht)|auszureisen|zur ausreise (?:verpfl|aufgef)|überstellung",
    r"(?:bundesgebiet|deutschland)\b.{0,120}\bzu verlassen",
    r"\bdeport(?:ation|ed)|removal (?:order|from)|(?:must|to) leave (?:germany|the (?:countr|fed))",
)
_HOME_OR_JOB = (
    rf"zwangsräumung|räumungs(?:klage|termin|frist|urteil|aufford)|\bräumung \w+ {_HOME}",
    rf"{_HOME}.{{0,120}}\b(?:(?<!frei )räumen|geräumt|herauszugeben)|\bräumen sie .{{0,12}}{_HOME}",
    r"müssen\b.{0,80}\bausziehen|\bauszuziehen|eigenbedarf",
    rf"\bkündigen? (?:wir|ich)\b.{{0,120}}(?:{_CONTRACT}|{_HOME})",
    rf"\b(?:wir|ich) kündigen?\b.{{0,120}}(?:{_CONTRACT}|{_HOME})",
    rf"{_CONTRACT}.{{0,80}}\b(?:gekündigt|fristlos)|kündigung \w+ (?:{_CONTRACT}|{_HOME})",
    r"\bevict|notice to quit|\bvacate\b|terminat\w+ (?:of )?(?:your|the) (?:tenancy|lease|empl)",
)
_GRAVE = any_of(*_APPEAL, *_DEPORTATION, *_HOME_OR_JOB)
_REJECTION = any_of(
    r"ablehn|abgelehnt|abzulehnen|\blehnen? (?:ich|wir)\b|\b(?:ich|wir) lehnen?\b|abgewiesen",
    r"\bversag(?:t|ung)|zurückgewiesen|\bentzogen|\b(?:wird|werden)\b.*\bwiderrufen",
    r"nicht (?:entspr[eo]chen|stattge|zuerkannt|bewillig|gewähr)|\bhaben\b.{0,30}keinen anspruch",
    r"\b(?:reject|refus)(?:ed|ion|al)\b|\b(?:denied|declined|unsuccessful|revoked)\b",
)
# "Otherwise your application may be rejected" rejects nothing.
_SUPPOSITION = any_of(
    r"\b(?:sonst|ansonsten|ander?n?e?n?falls|falls|wenn|sollten?|könnte|otherwise|if|may|could)\b",
    r"\b(?:kann|können)\b(?!.*\b(?:nicht|leider)\b)|\b(?:bei|im falle?) (?:einer )?ablehnung",
    r"^ohne\b|^(?!leider|daher|deshalb)\w+en sie\b.*\bnicht\b.*,",
)
# Any letter may carry a note on one's rights to one's data.
_BESIDE_THE_POINT = any_of(r"datenschutz|dsgvo|ihrer daten|verarbeitung|lastschrift|werbung")


def is_grave(sentence: str) -> bool:
    is_rejection = _REJECTION.search(sentence) and not _SUPPOSITION.search(sentence)
    return bool(is_rejection or _GRAVE.search(sentence)) and not _BESIDE_THE_POINT.search(sentence)
