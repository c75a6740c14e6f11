"""The wordings of a rejection, deportation, a lost home or job, enforcement, and how to appeal."""

from omos.letters.figures import any_of

_REMEDY = r"\b(?:widerspruch|einspruch|klage|beschwerde|berufung)\b"
_CONTRACT = r"(?:miet|nutzungs|arbeits|ausbildungs)(?:verhältnis|vertrag)"
_HOME = r"\b(?:\w*wohnung|\w*unterkunft|zimmer|(?:wohn|miet)?räume|mietsache)\b"
_PERMIT = r"(?:aufenthalts(?:erlaubnis|titel|recht|gestattung)|niederlassungserl|duldung|visum)"
_RULING = r"(?:bescheid|entscheidung|beschluss|urteil|verfügung|befehl)"
_SUPPLY = r"(?:strom|gas|wasser|energie|versorgung)"
_BENEFIT = (
    r"(?:leistung|förderung|bafög|\brente|(?:sozial|bei)hilfe|zuschuss|zuschlag|vorschuss|sicherung"
    r"|(?:bürger|wohn|kinder|eltern|kranken|pflege|losen)geld)"
)
_GRANT = (
    rf"(?:{_BENEFIT}|{_PERMIT}|bewilligung|festsetzung|erlaubnis|genehmigung|zulassung|kennung"
    r"|erteilung|gewährung|übernahme|einbürgerung|nachzug|schutzstatus|flüchtlingseigenschaft)"
)
_REQUEST = r"(?:antrag|anträge|gesuch|begehren|widerspruch|einspruch|klage|beschwerde|berufung)"
# Where the second half of a split verb stands.
_CLAUSE_END = r"(?=\s*(?:[.,;:!(]|und\b|$))"
_APPEAL = (
    r"rechts(?:behe[li1]fs?|mitte[li1])|angefochten|anfechten|einlegung de[sr] (?:ein|wider|kl)",
    rf"{_REMEDY}.{{0,200}}\b(?:erh[eo]ben|ein(?:zu)?legen|eingelegt|zulässig|statthaft|ein\.)",
    rf"{_REMEDY}.{{0,40}}\b(?:innerhalb|binnen)|(?:widerspruchs|einspruchs|klage)frist",
    rf"gegen d\w+ \w*{_RULING}|\b(?:de[mr]|diese[mr]) \w*(?:{_RULING}|anspruch).*widersprechen",
    r"(?:\b(?:innerhalb|binnen)\b.{0,80}|nicht einverstanden.{0,120})\bwidersprechen",
    rf"\bsteht\b.{{0,60}}{_REMEDY}.{{0,120}}\b(?:zu|offen){_CLAUSE_END}",
    r"\b(?:right (?:of|to)|may|can|lodge an?|file an?) (?:appeal|objection)|legal remed",
)
_DEPORTATION = (
    r"(?<!aussetzung der )abschiebung(?!sverbot)|abgeschoben|abzuschieben|\bausweisung",
    r"ausreise(?:aufford|frist|pflicht)|auszureisen|zur ausreise (?:verpfl|aufgef)|überstellung",
    r"(?:bundesgebiet|deutschland)\b.{0,120}\b(?:zu verlassen|verlassen müssen)|aufenthaltsbeend",
    r"müssen\b.{0,60}(?:(?:bundesgebiet|deutschland)\b.{0,60}|(?=ausreisen))"
    r"(?<!nicht )\b(?:verlassen|ausreisen)",
    r"verlassen de[rs] bundes|verlust \w+ (?:freizügigkeits|aufenthalts)?recht",
    r"rückführung(?! de[rs] (?:darlehen|kredit|betrag))|rücküberstell|überstell(?:t|en)\b",
    r"(?:über|auf)nahme(?:er|ge)such|dublin[- ](?:iii|ver)|zuständige\w? mitglieds?staat",
    r"(?:zurück|rück)geführt|grenzübertrittsbesch|abschiebe|ausreisegewahrsam|einreiseverbot",
    rf"\bschieb\w+ .{{0,80}}\bab{_CLAUSE_END}|bundesgebiet\w* (?:aus{_CLAUSE_END}|ausgewiesen)",
    r"\bdeport(?:ation|ed)|removal (?:order|from)|(?:must|to) leave (?:germany|the (?:countr|fed))",
)
_HOME_OR_JOB = (
    rf"zwangsräumung|räumungs(?:klage|termin|frist|urteil|aufford)|\bräumung \w+ {_HOME}",
    rf"{_HOME}.{{0,120}}\b(?:(?<!frei )räumen|geräumt|herauszugeben)|\bräumen sie .{{0,12}}{_HOME}",
    r"müssen\b.{0,80}\bausziehen|\bauszuziehen|eigenbedarf|aus dem besitz|obdachlosigkeit droht",
    rf"müssen\b.{{0,60}}{_HOME} (?!bei|im ).{{0,60}}\bverlassen",
    rf"{_CONTRACT}.{{0,80}}\bnicht .{{0,20}}verlänger",
    r"^(?:\w+e )?kündigung(?: wegen .*| zum .*)?$|\bspreche\w* .{0,60}\bkündigung\b.{0,60}\baus\b",
    rf"{_CONTRACT}.{{0,80}}\b(?:gekündigt|fristlos)|kündigung \w+ (?:{_CONTRACT}|{_HOME})",
    r"\bevict|notice to quit|\bvacate\b|terminat\w+ (?:of )?(?:your|the) (?:tenancy|lease|empl)",
)
# As a heading or a letterhead. In a sentence, most reminders only warn of them.
_ENFORCEMENT = (
    r"^(?:\S+ ){0,2}(?:\w*gerichtsvollzieher|\w*vollstreckung|\w*pfändung(?!sschutz)"
    r"|mahnbescheid|strafbefehl"
    r"|anklageschrift|haftbefehl|ladung zum strafantritt)[^.]*$",
    r"\b(?:strom|gas|wasser)sperr|sperr(?:androh|ankündig)|versorgungsunterbrechung",
)
_GRAVE = any_of(*_APPEAL, *_DEPORTATION, *_HOME_OR_JOB, *_ENFORCEMENT)
_REFUSAL_OR_NOTICE = any_of(
    r"ablehn|abgelehnt|abzulehnen|\blehnen? (?:ich|wir)\b|\b(?:ich|wir) lehnen?\b|abgewiesen",
    r"\bversag(?:t|ung)|zurückgewiesen|\bentzogen|\b(?:wird|werden)\b.*\bwiderrufen",
    r"nicht (?:entspr[eo]chen|stattge|zuerkannt|bewillig|gewähr)|\bhaben\b.{0,30}keinen anspruch",
    r"\b(?:kosten|antrag)\b.{0,80}\bnicht (?:\w+ )?(?:übern[eo]|beteilig|erstatt|genehmig)",
    r"\bbesteht\b.{0,30}kein anspruch|\bkein anspruch\b.{0,60}\bbesteht",
    r"\banspruch\b.{0,60}\bbesteht (?:\w+ )?nicht",
    r"(?:bewilligung|festsetzung|leistung|zahlung|geld\b).{0,80}"
    r"\b(?:aufgehoben|(?<!konto )(?<!postfach )(?<!portal )eingestellt)",
    rf"{_PERMIT}.{{0,80}}\b(?:nicht (?:\w+ ){{0,2}}(?:verlänger|erteil)|erloschen|zu widerrufen)",
    # Whatever the contract is called. "Wir kündigen an" only announces.
    r"\b(?:kündigen? (?:wir|ich)|(?:wir|ich) kündigen?)\b(?!.*\ban[.,:])",
    rf"\bihren? {_SUPPLY}.{{0,80}}\b(?:ab(?:ge|zu)?(?:stell|schalt)|(?:ge)?sperr|unterbr[eo]ch)",
    # Split verbs, and the active forms of the same.
    rf"\b(?:lehn(?:e|en|t|te)\b.*\bab|weis(?:e|en|t)\b.*\b(?:ab|zurück)){_CLAUSE_END}",
    rf"^(?=.*(?:{_GRANT}|{_RULING})).*\b(?:heb(?:e|en|t)\b(?! sie).*\bauf"
    rf"|(?:nehmen?|nimmt)\b.*\bzurück){_CLAUSE_END}",
    rf"^(?=.*(?:{_BENEFIT}|zahlung)).*\bstell(?:e|en|t)\b(?! sie).*\bein{_CLAUSE_END}",
    rf"^(?=.*{_GRANT}).*\b(?:widerr[ui]e?f(?:e|en|t|s)?|entzieh\w+|entzug|versagen?|rücknahme"
    r"|zurück(?:genommen|zunehmen)|auf(?:zuheben|hebung)|einzustellen|entfällt|erlischt)\b",
    r"(?:aufhebungs|einstellungs|rücknahme|widerrufs|entziehungs)bescheid|aberk[ae]nn|verweigert",
    # A refusal that only denies, or regrets.
    rf"{_GRANT}.{{0,80}}\b(?:nicht (?:mehr )?(?:möglich|in betracht|erfolgen)|ausgeschlossen)",
    rf"{_BENEFIT}.{{0,80}}\bnicht (?:\w+ )?(?:(?:aus|weiter)?(?:ge)?zahl|zu{_CLAUSE_END})",
    rf"\bkein\w* (?:weitere\w? )?\w*{_BENEFIT}|voraussetzungen\b.{{0,80}}\bnicht (?:erfüllt|vor)",
    rf"{_REQUEST}.{{0,80}}\b(?:(?:keinen|ohne) erfolg|erfolglos|gescheitert|verworfen|unzulässig)",
    r"\b(?:kein\w*|nicht) (?:\w+ )?(?:positiv|günstig)\w* (?:besch|entsch|antwort|nachricht)",
    r"negativ\w* (?:besch|entsch)|nicht (?:\w+ )?(?:anspruchs|leistungs)berechtigt",
    r"\b(?:unable to|cannot|can ?not|not be(?:en)?|not) (?:grant|approv|extend|renew|eligible)",
    # A benefit that is cut.
    rf"^(?=.*{_BENEFIT}).*\b(?:gekürzt|gemindert|kürzen?|mindern?|eingeschränkte?|nur noch)\b",
    r"anspruchseinschränkung|leistungs(?:kürzung|minderung)|sperrzeit\b.{0,60}\b(?:ein|fest)",
    # A home or a job that simply ends.
    rf"{_CONTRACT}.{{0,80}}\b(?:endet|beendet|aufgelöst|läuft\b.*\baus{_CLAUSE_END})",
    rf"\b(?:endet|beenden?|beendigung)\b.{{0,40}}(?:{_CONTRACT}|unterbringung)",
    r"unterbringung.{0,60}\b(?:endet|beendet)|nicht (?:mehr|länger) .{0,40}(?:wohnen|untergebr)",
    r"\b(?:reject|refus)(?:ed|ion|al)\b|\b(?:denied|declined|unsuccessful|revoked)\b",
)
# "Otherwise your application may be rejected" rejects nothing.
_SUPPOSITION = any_of(
    r"\b(?:sonst|ansonsten|ander?n?e?n?falls|falls|wenn|sollten?|könnte|otherwise|if|may|could)\b",
    r"(?:^|,)(?!.*\b(?:nicht|kein\w*|leider)\b)[^,]*\b(?:kann|können)\b",
    r"\b(?:bei|im falle?) (?:einer )?ablehnung",
    r"^ohne\b|^(?!leider|daher|deshalb)\w+en sie\b.*\bnicht\b.*,",
)
# Any letter may carry a note on one's rights to one's data.
_BESIDE_THE_POINT = any_of(r"datenschutz|dsgvo|ihrer daten|verarbeitung|lastschrift|werbung")


def is_grave(sentence: str) -> bool:
    is_decided = _REFUSAL_OR_NOTICE.search(sentence) and not _SUPPOSITION.search(sentence)
    return bool(is_decided or _GRAVE.search(sentence)) and not _BESIDE_THE_POINT.search(sentence)
