"""Common words and telling letters: the evidence that makes a guess about a language clear."""

import re
from functools import cache

from anyascii import anyascii

_WORDS = {
    "de": """ich du er sie wir mein meine meinen meinem meiner mich mir uns der die das den dem
        des ein eine einen einem einer ist sind bin war habe hat haben kann können muss darf soll
        möchte will brauche suche bekomme finde gibt geht wird werden wo wie was wer wann warum
        welche welcher welches welchen wohin wozu wen wem viel viele müssen
        bietet bedeutet ihr ihre und oder aber nicht kein keine mit für von zu zum zur im
        in am an auf bei nach aus es man wenn dass auch noch sich bitte danke hallo guten hilfe
        ja nein dank vielen tag morgen kostet lange deutsch lernen""",
    "en": """i you he she we they my me our your his her it the a an is are am was have has do
        does did can could should must will would need want get find where how what who when why
        which much many and or but not no with for of to in on at from about there this that if be
        please thanks thank hello hi help yes good morning very apply german course learn work job
        doctor school child children looking""",
    "fr": """je j tu il elle nous vous mon ma mes me m le la les l un une des du de d est sont
        suis ai a avez peux peut puis dois veux besoin cherche trouver où comment que qu quoi qui
        quand pourquoi quel quelle quels quelles combien et ou mais ne pas avec pour dans en au aux
        sur ce c y se si bonjour merci aide oui non faire allemand cours""",
    "es": """yo mi mis me el la los las un una es son soy estoy está tengo tiene puedo puede
        necesito quiero busco hay dónde cómo qué quién cuándo cuál cuánto y o pero no con para por
        de del en al a se si hola gracias ayuda alemán""",
    "pt": """eu meu minha me o a os as um uma é são sou estou está tenho tem posso pode preciso
        quero onde como que quem quando qual quanto e ou mas não com para por de do da em no na se
        olá obrigado obrigada ajuda alemão""",
    "it": """io mio mia mi il lo la gli le un una è sono ho ha posso può devo voglio vorrei
        bisogno cerco dove come cosa che chi quando quale quanto perché e o ma non con per di del
        della in nel al a da si ciao grazie aiuto buongiorno tedesco""",
    "ro": """eu meu mea mă îmi un o este e sunt am are pot poate trebuie vreau nevoie caut unde
        cum ce cine când care cât și sau dar nu cu pentru de din în la pe să se bună mulțumesc
        ajutor germană""",
    "nl": """ik je mijn mij we de het een is zijn ben heb heeft kan moet wil nodig zoek waar hoe
        wat wie wanneer welke en of maar niet geen met voor van naar in op er dat bedankt duits""",
    "pl": """ja mój moja moje mnie mi jest są jestem mam ma mogę można muszę chcę potrzebuję
        szukam gdzie jak co kto kiedy jakie jaki ile czy i lub ale nie z dla do w na o się że dzień
        dobry dziękuję proszę pomocy""",
    "cs": """já můj moje mě mi je jsou jsem mám mohu můžu musím chci potřebuji hledám kde jak co
        kdo kdy kolik a nebo ale ne s pro do v na se že dobrý děkuji prosím""",
    "sk": """ja môj moja ma mi je sú som mám môžem musím chcem potrebujem hľadám kde ako čo kto
        kedy koľko a alebo ale nie s pre do v na sa že dobrý ďakujem prosím""",
    "hr": """ja moj moja moje me mi je su sam imam mogu može moram želim trebam treba tražim gdje
        gde kako što šta tko ko kada koliko koji koje i ili ali ne nije sa za od u na se da li
        hvala molim pomoć dobar""",
    "hu": """én nekem a az egy van vannak vagyok kell lehet tudok szeretnék keresek hol hogyan mi
        mit ki mikor mennyi milyen és vagy de nem hogy is meg szia köszönöm kérem segítség""",
    "tr": """ben benim bana beni biz bir bu var yok mı mu miyim misiniz lazım gerekiyor istiyorum
        ihtiyacım arıyorum nerede nereden nereye nasıl ne nedir kim zaman hangi kaç kadar neden ve
        veya ama değil ile için çok merhaba teşekkürler teşekkür ederim lütfen yardım almanca""",
    "sq": """unë im ime më një është janë jam kam ka mund duhet dua nevojë kërkoj ku si çfarë kush
        kur sa dhe ose por nuk me për në nga të e i përshëndetje faleminderit ndihmë""",
    "kmr": """ez min me tu em e ye in heye hene nîne dikarim dixwazim divê pêwîst ku kuderê çawa
        çi kî kengî çend û an lê ne bi ji li bo di de re silav spas alîkarî bikim""",
    "so": """waxaan waxa waan aan ayaan ayaa baan waa aniga xaggee xagee halkee sidee maxay maxaa
        goorma immisa iyo ama ma ku ka u la in karaa rabaa baahanahay heli fadlan mahadsanid""",
    "sw": """mimi yangu wangu ni nina ninaweza naweza nataka nahitaji ninahitaji wapi vipi nini
        nani lini gani na au lakini kwa ya wa za katika habari asante tafadhali msaada""",
    "om": """ani koo naaf akkamitti akkam eessa eessatti maal eenyu yoom meeqa fi ykn garuu kan
        keessatti barbaada danda nan galatoomi maaloo gargaarsa""",
    "id": """saya aku kami anda adalah ada bisa harus mau ingin butuh perlu mana bagaimana apa
        siapa kapan berapa dan atau tidak dengan untuk di ke dari yang terima kasih tolong""",
    "vi": "tôi của là có thể cần muốn tìm ở đâu nào gì và không với cho xin chào cảm ơn giúp",
    "sv": "jag min mitt är har kan måste vill behöver var hur vad när och inte med för till på att",
    "da": "jeg min mit er har kan skal vil brug hvor hvordan hvad og ikke med for til på at",
    "fi": "minä minun on olen voin täytyy haluan tarvitsen missä mistä miten mitä ja ei kiitos",
    "ru": """я мне меня мой моя мои мы нам есть можно могу нужно нужен нужна надо хочу ищу где как
        что кто когда какие какой сколько почему куда и или но не нет с для в на по из к у от это
        моего моей моему мою был была чтобы можете
        если ли получить найти привет здравствуйте спасибо пожалуйста помогите помощь""",
    "uk": """я мені мене мій моя мої ми нам є можна можу потрібно треба хочу шукаю де як що хто
        коли які який яка скільки чому куди і та або але не немає з для в на по до у від це якщо чи
        отримати знайти привіт дякую будь ласка допоможіть допомога""",
    "bg": """аз ми ме моя ние е са съм имам има мога може трябва искам търся къде как какво какви
        кой кога колко защо и или но не няма с за в на по от до да се това ако ли намеря получа
        здравейте благодаря моля помощ""",
    "sr": """ја ми ме мој моја је су сам имам има могу може треба желим тражим где како шта ко
        када колико и или али не са за у на по од до да се ако ли хвала молим помоћ""",
    "mk": """јас ми ме мојот е се сум имам има можам може треба сакам барам каде како што кој кога
        колку и или но не со за во на по од до да ако дали благодарам помош""",
    "ar": """أنا انا لي لدي عندي هو هي نحن أين اين وين فين كيف ما ماذا ماهي شو من متى كم هل لماذا
        يمكن يمكنني أستطيع أريد اريد بدي عايز أحتاج احتاج يجب في على إلى الى عن مع أن ان أو او لا و
        هذا هذه التي الذي مرحبا السلام عليكم شكرا مساعدة""",
    "fa": """من ما شما او است هست هستم دارم دارد می توانم میتوانم میتونم باید خواهم میخواهم میخوام
        نیاز کجا کجاست چگونه چطور چه چی چیست چقدر آیا چرا در به از با برای را که این آن و یا کنم
        کنید بگیرم سلام ممنون تشکر لطفا کمک""",
    "ps": """زه زما ما موږ تاسو دی ده دي یم لرم شم کولی کولای باید غواړم چیرته چېرته څنګه څه ولې
        آیا په د ته له سره لپاره کې چې او یا نه سلام مننه مرسته""",
    "ur": """میں مجھے میرا میری میرے ہم آپ ہے ہیں ہوں سکتا سکتی چاہیے کہاں کیسے کیا کب کیوں کا کی
        کے کو سے پر لیے اور یا نہیں شکریہ مدد""",
    "ckb": "من ئێمە دەتوانم دەمەوێت پێویستم کوێ چۆن چی کەی لە بە بۆ و یان سڵاو سوپاس یارمەتی",
    "am": """እኔ የኔ ነው ናቸው ነኝ አለ አለኝ የለም እችላለሁ እፈልጋለሁ የት እንዴት ምን ምንድን ማን መቼ ስንት
        ለምን እና ወይም ግን ውስጥ ላይ ጋር ማግኘት ሰላም አመሰግናለሁ እባክዎ እርዳታ""",
    "ti": """ኣነ ናተይ እዩ እያ እየ ድዩ ኣሎ ኣለኒ የለን እኽእል ይኽእል እደሊ ኣበይ ከመይ ብኸመይ እንታይ መን
        መዓስ ክንደይ ንምንታይ ወይ ግን ኣብ ናብ ካብ ምስ ናይ ክረክብ ሰላም የቐንየለይ በጃኹም ሓገዝ""",
}
# German is missing on purpose: its letters come with every office word and street name.
_SPELLINGS = {
    "fr": "[éèêàçùœ]",
    "es": "[ñáíóú]",
    "pt": "[ãõçáíóúê]",
    "it": "[àèìòù]",
    "ro": "[ăâîșțşţ]",
    "pl": "[ąćęłńśźż]",
    "cs": "[ěřůčšžýáí]",
    "sk": "[ľĺôčšžýáí]",
    "hr": "[čćđšž]",
    "hu": "[őűáéíóú]",
    "tr": "[çğış]|bilirim$|[iu]yor(u[mz])?$",
    "sq": "[ëç]",
    "kmr": "[êîûçş]",
    "vi": "[ơưđăẠ-ỹ]",
    "sv": "å",
    "da": "[åæø]",
    "ru": "[ыэё]|ться$|[аеи]ть$",
    "uk": "[іїєґ]|[ая]ти$|ння$",
    "bg": "ъ[^еёюя]|(ата|ото|ията)$",
    "sr": "[ђћјљњџ]",
    "mk": "[ѓќѕјљњџ]",
    "ar": "[ةإ]|^[وبف]?ال..|^لل",
    "fa": "[پچژگ]",
    "ps": "[ټډړږښګڼۍېځڅپچژ]",
    "ur": "[ٹڈڑںےہپچگ]",
    "ckb": "[ڕڵۆێەپچژگ]",
    "am": "^[አየ]|ለሁ$",
    "ti": "[ኣቐ-ቝኸ-ዅሓዓ]",
}
# Keyboards differ in which yeh and kaf they type, whatever the language.
_ONE_KEYBOARD = str.maketrans("يكى", "یکی")

LANGUAGES_WITH_SIGNS = tuple(_WORDS)
# German and English that occurs in greetings, search words and offices' names, whoever writes.
WORDS_OUTSIDE_SENTENCES = frozenset(
    """der die das des und für fur fuer von zum zur mit im in am an bitte danke hallo guten hilfe ja
    nein dank vielen tag morgen deutsch lernen the a and for of to with please thanks hello hi help
    yes no good morning apply german course learn work job doctor school child children
    """.split()  # noqa: SIM905
)


def signs_of(language: str, words: list[str]) -> set[str]:
    """Those of the lower-case words that speak for the language."""
    common, spelling = _common_words(language), _SPELLINGS.get(language)
    return {
        word
        for word in words
        if _as_typed(word) in common or (spelling and re.search(spelling, word))
    }


@cache
def _common_words(language: str) -> frozenset[str]:
    """Each word with and without its diacritics."""
    words = {_as_typed(word) for word in _WORDS.get(language, "").split()}
    latin = {word for word in words if re.search("[a-z]", word)}
    spelt_out = {word.replace("ö", "oe").replace("ü", "ue") for word in latin}
    return frozenset(words | spelt_out | {anyascii(word) for word in latin})


def _as_typed(word: str) -> str:
    return word.translate(_ONE_KEYBOARD)
