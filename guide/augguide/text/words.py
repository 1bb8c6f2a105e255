"""Small word classes of Spanish, Portuguese and English, written for this project. All are lower case."""

import re
import unicodedata
from functools import lru_cache


def without_accents(word: str) -> str:
    if word.isascii():
        return word
    return "".join(char for char in unicodedata.normalize("NFD", word) if not unicodedata.combining(char))


def _words(listing: str) -> frozenset[str]:
    return frozenset(listing.split())


def _however_typed(listing: str) -> frozenset[str]:
    """The words as spelt, and as typed without accents or apostrophes."""
    return _words(listing) | _words(without_accents(listing).replace("'", ""))


LANGUAGE_NAMES = {"es": "Spanish", "pt": "Portuguese", "en": "English"}

NEGATIONS = {
    "es": _however_typed(
        "no ni nunca jamás nada nadie ningún ninguno ninguna ningunos ningunas tampoco sin nop apenas"
    ),
    "pt": _however_typed(
        "não naum num ñ n nem nunca jamais nada ninguém ngm nenhum nenhuma nenhuns nenhumas tampouco sem"
    ),
    "en": _however_typed(
        "no not never none nothing nobody nowhere neither nor without cannot hardly barely scarcely nope "
        "n't ain't aren't can't couldn't didn't doesn't don't hadn't hasn't haven't isn't mustn't needn't "
        "shan't shouldn't wasn't weren't won't wouldn't mightn't"
    ),
}
# Corpora mix languages, so edits leave alone whatever negates in any of them, however it is encoded.
_ANY_NEGATION = frozenset(without_accents(word) for words in NEGATIONS.values() for word in words)
_OPENINGS = {start for word in _ANY_NEGATION for start in (word[:1], word[:2], word[0] * 2)}
_LENGTHENED = re.compile(r"(.)\1{2,}|(.)\2$")
_JOINERS = str.maketrans("’´`_", "'''-")


@lru_cache(maxsize=200_000)
def negations_in(word: str) -> tuple[str, ...]:
    """The negations in a word as written, such as `no` in `NOOO` or `no-sirve`. Most words have none."""
    if word.isalpha() and word[:2].isascii() and word[:2].lower() not in _OPENINGS:
        return ()
    pieces = without_accents(word.lower()).translate(_JOINERS).split("-")
    spellings = (piece if piece in _ANY_NEGATION else _LENGTHENED.sub(lambda run: run[0][0], piece) for piece in pieces)
    return tuple(spelling for spelling in spellings if spelling in _ANY_NEGATION)


DETERMINERS = {
    "es": _words(
        "el la los las un una unos unas del al este esta estos estas ese esa esos esas mi mis tu tus su sus "
        "nuestro nuestra nuestros nuestras cada otro otra otros otras mucha muchos muchas buen buena gran"
    ),
    "pt": _words(
        "o a os as um uma uns umas do da dos das no na nos nas ao aos à às pelo pela pelos pelas este esta "
        "esse essa esses essas meu minha meus minhas seu sua seus suas nosso nossa cada outro outra boa bom"
    ),
    "en": _words("the a an this these those my your his her its our their each every another some any"),
}

PERSONAL = {
    "es": _words(
        "yo me mi mí mis mío mía conmigo nos nosotros nosotras tú tu tus te ti contigo vos os ustedes "
        "soy eres sos estoy estás tengo tienes quiero quieres puedo puedes voy vas creo sé he has estamos"
    ),
    "pt": _words(
        "eu me mim meu minha meus minhas comigo nós gente tu te ti teu tua você vocês voce "
        "sou estou tenho quero posso vou acho sei fui fiz"
    ),
    "en": _words("i me my mine myself we us our you your yours yourself i'm i've i'll i'd we're you're you've you'll"),
}

FUNCTION_WORDS = {
    language: DETERMINERS[language] | PERSONAL[language] | NEGATIONS[language] | _however_typed(listing)
    for language, listing in {
        "es": "a ante bajo con contra de desde durante en entre hacia hasta para por según sobre tras y e o u "
        "pero sino aunque porque pues que si como cuando donde mientras quien quienes cual cuales cuyo qué "
        "cuánto él ella ellos ellas ello usted le les lo se sí esto eso aquel aquella algo alguien algún "
        "alguno alguna algunos algunas todo toda todos todas mismo misma tal tan tanto tanta muy más menos "
        "mucho poco poca pocos pocas ya aún también solo sólo así aquí ahí allí acá ahora luego entonces "
        "siempre ser es son era eran fue fueron sea sean será sería sido siendo somos estar está están "
        "estaba estaban estado esté estuvo haber ha han hay había hubo haya hemos tener tiene tienen tenía "
        "hacer hace hacen hizo hecho ir va van vamos poder puede pueden dar da dan ver vez veces dos tres "
        "cuatro cinco seis siete ocho nueve diez cien mil uno primer primero primera segundo segunda",
        "pt": "ante após até com contra de desde em entre para pra pro por sob sobre e ou mas porém porque "
        "pois que se como quando onde enquanto quem qual quais ele ela eles elas lhe lhes dele dela deles "
        "isto isso aquilo aquele aquela neste nesta nesse nessa deste desta desse dessa numa algo alguém "
        "algum alguma alguns algumas todo toda todos todas tudo mesmo mesma tal tão tanto muito muita muitos "
        "muitas mais menos pouco já ainda também só assim aqui aí ali lá agora depois então sempre sim ser é "
        "são era eram foi foram seja será seria sido sendo estar está estão estava estado haver há ter tem "
        "têm tinha teve fazer faz fez feito ir vai vão vamos poder pode podem dar dá ver vez vezes dois duas "
        "três quatro cinco seis sete oito nove dez cem mil primeiro primeira segundo segunda",
        "en": "about above after against at before behind below between by down during for from in into of "
        "off on onto out over through to under until up upon with and or but so yet because although though "
        "if unless while than then that as when where why how who whom whose which what he she it they him "
        "them himself herself itself there here all both few many much more most less least other such same "
        "own very too also just only even still again ever always now well be am is are was were been being "
        "have has had having do does did done doing will would shall should can could may might must get "
        "gets got getting go goes going make makes made take takes like one two three four five six seven "
        "eight nine ten hundred thousand first second last something anything everything someone anyone",
    }.items()
}

SLANG = {
    "es": _words(
        "q k xq pq porq x d tb tmb bn pa po pos ke ps pls porfa finde profe tío tía weon weón wn wea hueón "
        "wey güey che boludo pibe vaina chévere chido guay bacán mola flipar joder coño mierda puta puto "
        "carajo cabrón pendejo pinche gilipollas culo ctm hdp verga oye oh ay eh ah uy uf bah ok vale súper "
        "super hola buenas dale"
    ),
    "pt": _words(
        "q pq vc vcs tb tbm td mt mto muit pra pro tá ta tô to tava né ne aí blz vlw obg msm hj agr cmg mds "
        "pfv gnt mano cara véi galera bagulho legal top show porra merda caralho puta pqp fdp foda bosta cu "
        "oi olá eita nossa oh ah eh uai ok super"
    ),
    "en": _words(
        "u ur r lol lmao omg wtf btw idk imo tbh pls plz thx thanks gonna wanna gotta kinda sorta dunno "
        "yeah yep nah nope dude bro guy guys stuff cool awesome damn shit fuck fucking ass crap sucks hell "
        "hey hi oh wow ugh um ok okay super im dont cant"
    ),
}

# Everyday opinion words, as dictionary forms. The wordnet's averaged scores miss or invert several.
POSITIVE = {
    "es": _words(
        "bueno buen bien mejor excelente genial perfecto maravilloso estupendo magnífico fantástico "
        "buenísimo bonito lindo hermoso precioso rico delicioso agradable amable feliz contento alegre "
        "alegría amor amar encantar gustar recomendar recomendable gracias fácil rápido barato limpio cómodo "
        "útil claro puntual correcto positivo éxito ganar disfrutar interesante divertido"
    ),
    "pt": _words(
        "bom boa bem melhor excelente ótimo otimo perfeito maravilhoso fantástico incrível bonito lindo "
        "gostoso delicioso agradável simpático feliz contente alegre alegria amor amar adorar gostar "
        "recomendar obrigado fácil rápido barato limpo confortável útil satisfeito correto positivo sucesso"
    ),
    "en": _words(
        "good better best great excellent perfect wonderful fantastic amazing awesome nice beautiful lovely "
        "delicious pleasant friendly happy glad joy love enjoy recommend thanks easy fast quick clean "
        "comfortable useful helpful positive success win fun funny interesting"
    ),
}
NEGATIVE = {
    "es": _words(
        "malo mal peor pésimo horrible terrible fatal malísimo feo desagradable grosero triste tristeza "
        "rabia ira miedo asco odio odiar enojo decepción decepcionar difícil lento caro sucio incómodo "
        "inútil aburrido roto romper fallar fallo error problema estafa abuso negativo fracaso perder mierda"
    ),
    "pt": _words(
        "mau má mal ruim pior péssimo pessimo horrível terrível feio desagradável triste tristeza raiva medo "
        "nojo ódio odiar detestar decepção difícil lento caro sujo inútil chato quebrar defeito falha erro "
        "problema atraso negativo fracasso perder merda lixo"
    ),
    "en": _words(
        "bad worse worst poor terrible horrible awful ugly unpleasant rude sad angry anger fear hate "
        "disappoint disappointing difficult slow expensive dirty useless boring broken fail failure error "
        "problem delay negative lose waste stupid wrong"
    ),
}

# Everyday opposites, as dictionary forms. The wordnet lacks many outside English.
OPPOSITES = {
    "es": _words(
        "grande/pequeño gran/pequeño grande/chico enorme/pequeño alto/bajo largo/corto ancho/estrecho caliente/frío "
        "calor/frío nuevo/viejo nuevo/antiguo moderno/antiguo joven/viejo lleno/vacío temprano/tarde antes/después "
        "cerca/lejos dentro/fuera arriba/abajo mayor/menor máximo/mínimo superior/inferior fuerte/débil duro/blando "
        "rico/pobre claro/oscuro seco/mojado abierto/cerrado público/privado presente/ausente verdad/mentira "
        "verdadero/falso posible/imposible justo/injusto legal/ilegal seguro/inseguro comprar/vender compra/venta "
        "ganar/perder subir/bajar abrir/cerrar entrar/salir entrada/salida llegar/salir empezar/terminar "
        "comenzar/terminar inicio/final aumentar/reducir aumentar/disminuir aceptar/rechazar aprobar/reprobar "
        "permitir/prohibir recordar/olvidar enviar/recibir vivir/morir vida/muerte vivo/muerto guerra/paz "
        "victoria/derrota amigo/enemigo reír/llorar"
    ),
    "pt": _words(
        "grande/pequeno enorme/pequeno alto/baixo longo/curto largo/estreito quente/frio calor/frio novo/velho "
        "novo/antigo moderno/antigo jovem/velho cheio/vazio cedo/tarde antes/depois perto/longe dentro/fora "
        "acima/abaixo maior/menor máximo/mínimo superior/inferior forte/fraco duro/mole leve/pesado rico/pobre "
        "claro/escuro seco/molhado aberto/fechado público/privado presente/ausente verdade/mentira verdadeiro/falso "
        "certo/errado possível/impossível justo/injusto legal/ilegal comprar/vender compra/venda ganhar/perder "
        "subir/descer abrir/fechar entrar/sair entrada/saída chegar/sair começar/terminar início/fim "
        "aumentar/reduzir aumentar/diminuir aceitar/recusar aprovar/reprovar permitir/proibir lembrar/esquecer "
        "enviar/receber ligar/desligar viver/morrer vida/morte vivo/morto guerra/paz vitória/derrota amigo/inimigo "
        "rir/chorar"
    ),
    "en": _words(
        "big/small huge/small huge/tiny large/small high/low long/short hot/cold warm/cold new/old young/old "
        "open/close open/closed buy/sell start/stop start/end begin/end send/receive accept/decline accept/reject"
    ),
}
