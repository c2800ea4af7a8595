"""The words and signs that the model's features look for. None of them is a rule."""

import re
from functools import lru_cache

from ..page import Node

# Words in a class, id, role or tag.
NAMES = {
    "menu": "nav navbar navigation menu megamenu submenu dropdown toolbar topbar menubar navbox",
    "trail": "breadcrumb breadcrumbs crumbs trail pathway",
    "pager": "pagination pager paging prev next previous navheader navfooter pagenav",
    "header": "header masthead banner top head",
    "emblem": "logo brand icon icons badge badges payment flag emoji",
    "footer": "footer copyright colophon bottom contentinfo foot printfooter legal disclaimer",
    "sidebar": "sidebar side aside rail complementary secondary sphinxsidebar",
    "widget": "widget widgets module portlet",
    "overlay": "cookie cookies consent gdpr modal popup drawer offcanvas dialog overlay toast "
    "tooltip",
    "share": "share sharing sharedaddy social socials follow addthis like likes vote shariff",
    "advert": "ad ads adv advert advertisement sponsor promo cta donate donation trust paywall "
    "werbung anzeige",
    "signup": "newsletter subscribe subscription signup login register feedback contact",
    "related": "related relatedposts recommended recommendations recommend recent popular "
    "trending upsell upsells similar more latest also other viewed bestseller bestsellers sellers "
    "crosssell suggested readmore",
    "tags": "tags tag categories category cat catlinks keywords labels",
    "byline": "byline meta date time published posted info stats postmetadata postmeta",
    "author": "author autor bio user avatar poster member username",
    "profile": "profile postprofile postdetails userinfo extras signature sig rank joined",
    "comment": "comment comments commentlist disqus kommentar kommentare comentarios",
    "review": "review reviews rating testimonial testimonials",
    "reply": "respond reply commentform",
    "thread": "topic thread forum message answer question postbody discussion posts",
    "main": "main primary",
    "article": "article entry post story blog news",
    "text": "content body text prose markdown rte richtext wysiwyg editor document",
    "summary": "description desc summary excerpt lead intro abstract standfirst subtitle hero",
    "facts": "details detail specs spec attributes features field fields infobox table recipe "
    "overview data",
    "note": "note admonition callout warning caution alert danger important hint tip footnote "
    "footnotes endnotes references quote",
    "panel": "tab tabs tabpanel accordion collapse faq panel toggle",
    "form": "form search filter filters facets sort sorting select option options",
    "action": "button btn cart actions action buy wishlist compare quantity qty edit editsection "
    "tools links quickview",
    "small": "hidden hide sr mobile print noprint sticky",
    "product": "product products",
    "price": "price prices amount money cost",
    "card": "card item teaser tile thumb thumbnail",
    "list": "list grid listing results archive collection loop",
    "slider": "slider carousel swiper slick slide owl",
    "figure": "figure image images photo gallery lightbox zoom media",
    "caption": "caption figcaption credit credits",
    "title": "title heading headline name",
    "toc": "toc toctree contents",
}
# Parts of short blocks, in lower case.
PHRASES = {
    "legal": "rights reserved|©|privacy policy|terms of|terms and c|cookie|powered by|alle rechte|"
    "datenschutz|impressum|tous droits|derechos reservados|direitos reservados|diritti riservati|"
    "все права|персональных|版权所有|版權所有|免责声明|無断転載|무단 전재|جميع الحقوق|כל הזכויות",
    "appeal": "subscribe|newsletter|sign up|follow us|contact us|affiliate|advertis|sponsored|"
    "your inbox|support our|donate|free trial|abonn|folgen sie|spende|unterstütz|anzeige|"
    "suivez-nous|suscríb|síguenos|inscreva-se|iscriviti|подпи|реклама|关注我们",
    "control": "share|log in|login|sign in|logged in|helpful|edit this|skip to|back to|clipboard|"
    "compartir|partager|teilen|drucken|anmelden|zurück|поделиться|править|分享",
    "cart": "add to|buy now|quick view|quick shop|wishlist|select options|compare|carrito|"
    "carrinho|panier|warenkorb|carrello|koszyk|winkelwagen|sepete|košík|coș|varukorg|giỏ|"
    "comprar|корзин|купить|кошик|购物车|カート|장바구니|לסל|السلة",
    "sorting": "sort by|per page|showing|filter|sortier|trier par|ordenar|mostrando|"
    "сортиров|показать|фильтр|排序",
    "related": "related|also like|may also|might also|may like|might like|more from|read also|"
    "also read|read next|recent|popular|latest|recommended|similar|best sell|also bought|"
    "relacionad|también|também|interesar|gustar|gostar|recomend|similaires|aussi|aimer|associés|"
    "ähnlich|zum thema|lesen sie|auch lesen|lies auch|interessieren|gefallen|weitere |mehr zu|"
    "benzer|ilgili|correlati|anche|gerelateerd|lees ook|zobacz|podobne|polecane|także|"
    "související|liên quan|terkait|baca juga|похожие|также|по теме|понрав|рекоменд|покупают|схожі|"
    "相关|相關|推荐|推薦|喜欢|関連|おすすめ|관련|추천|ذات صلة|مشابه|مرتبط|קשורים|נוספים",
    "more": "read more|continue reading|learn more|view all|view details|leer más|leyendo|"
    "ver más|leia mais|lire la suite|la lecture|savoir plus|weiterlesen|mehr erfahren|leggi|"
    "lees meer|czytaj|devam|xem t|подробнее|далее|читать|更多|続き",
    "comments": "comment|repl|responses|thoughts on|says:|sagt:|coment|komment|koment|yorum|"
    "reacties|bình luận|коммент|评论|コメント|댓글",
    "reviews": "review|bewertung|avis |reseña|valoraci|avalia|opini|отзыв",
    "posted": "posted|published|updated|tags:|tagged|categor|filed under|views|veröffentlicht|"
    "schlagw|kategori|publié|publicado|опубликов",
    "member": "joined|posts:|messages|location:|member|registered|offline|online|beiträge|"
    "registriert|inscri|mensajes|сообщени|зарегистр",
    "credit": "photo:|photo by|photograph:|image:|credit|courtesy|foto:|fotos:|bild:|quelle:|"
    "imagen:|photo :|fot.|фото|getty|shutterstock|istock|unsplash|pixabay|imago|dpa|reuters|afp|"
    "ap photo",
    "pager": "previous|← | →|next|older|newer|anterior|siguiente|précédent|suivant|vorherig|"
    "nächste|上一|下一",
}
# Parts of a link's target. `^` stands before the target, and `$` after it.
TARGETS = {
    "any": "^",
    "fragment": "^#",
    "absolute": "^http",
    "home": "^/$|^./$|^../$|index.html$|.com/$|.org/$",
    "script": "^#$|^$|^javascript:",
    "social": "facebook.|twitter.|//x.com|linkedin.|pinterest.|instagram.|whatsapp|t.me/|share",
    "index": "/tag|/categor|/archive|/topics/|/label/",
    "account": "login|signin|register|/account|cart|checkout|wishlist|privacy|terms|action=",
    "person": "/author|/user|/member|profile|/u/",
    "contact": "^tel:|^mailto:",
    "page": "/page/|page=|start=",
    "comment": "#comment|#respond|replytocom",
    "file": ".pdf|.zip|.tar|.doc",
    "picture": ".jpg|.jpeg|.png|.webp",
}
# Parts of a picture's file name.
FILES = {
    "drawing": ".svg|.gif",
    "png": ".png",
    "emblem": "logo|icon|badge|sprite|button|arrow|flag|star|loader|banner|social|payment",
    "portrait": "avatar|profile|author",
    "thumbnail": "thumb|small",
}
# Words in the body's class, Open Graph's type and JSON-LD's types.
PAGE_KINDS = {
    "article": "article|single|blogposting",
    "product": "product",
    "listing": "archive|category|collection|itemlist|search",
    "thread": "forum|topic|thread|qapage|discussion",
    "home": "home|front",
}
# Parts of the page's own path, marked as a link's target is.
ADDRESS_KINDS = {
    "article": "/201|/202|/blog/|/news/|/article|/post/",
    "product": "/product/|/products/|/produto/|/producto/|/produit/|/produkt/|/item|/p/",
    "listing": "categor|/collections/|/tag|/page/|/author/|/search",
    "thread": "topic|thread|/t/|/discussion|/question",
    "home": "^/$",
}
TAGS = {
    "p": "p",
    "h1": "h1",
    "h2": "h2",
    "h3 to h6": "h3 h4 h5 h6",
    "item": "li",
    "list": "ul ol",
    "cell": "td th",
    "table": "tr tbody thead table",
    "code": "pre",
    "term": "dt summary",
    "definition": "dd dl",
    "quote": "blockquote",
    "figure": "figure figcaption",
    "section": "section",
    "article": "article",
    "main": "main",
    "form": "form",
    "link": "a",
    "button": "button",
    "nav": "nav",
    "aside": "aside",
    "header": "header",
    "footer": "footer",
}
ELEMENTS = {
    "input": "input select textarea",
    "image": "img",
    "button": "button",
    "time": "time",
    "code": "code pre",
    "emphasis": "b strong em",
    "icon": "svg i",
    "line break": "br",
}
# A text's last character.
ENDINGS = {
    "digit": "0123456789",
    "stop": ".!?。！？؟",
    "colon": ":：",
    "arrow": "›»→>‹«←<",
    "ellipsis": "…]",
}
CURRENCIES = "$|€|£|¥|₪|₹|₽|₫|₺|₴|₩|₦|฿|円|元|zł|kč| kr|rs.|chf| usd| eur| lei|руб|грн"

_BITS = {word: 1 << bit for bit, words in enumerate(NAMES.values()) for word in words.split()}
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
# These describe a state or a topic: `has-sidebar`, `tag-social`, `md:ad-4`.
_NOT_A_NAME = re.compile(r"(?:^|[-_])(?:has|with|no|is|not|tag|category|without)[-_]|[:\[]")


def bits_of(*groups: str) -> int:
    return sum(1 << list(NAMES).index(group) for group in groups)


_BOILERPLATE_BITS = bits_of(
    *"menu trail pager footer sidebar overlay share advert signup related comment".split()
)
_MENU_BITS = bits_of("menu", "footer")


@lru_cache(maxsize=16384)
def name_bits(names: str) -> int:
    """One bit for each group of `NAMES` that these names have a word of."""
    bits = 0
    for name in names.split():
        bits |= _bits_of_name(name)
    return bits


@lru_cache(maxsize=16384)
def _bits_of_name(name: str) -> int:
    words = [word.lower() for word in _WORD.findall(name)]
    if _BITS.keys().isdisjoint(words) or _NOT_A_NAME.search(name):
        return 0
    return sum({_BITS.get(word, 0) for word in words})


def is_named_like_boilerplate(box: Node) -> bool:
    names = f"{box.tag} {box.classes} {box.attrs.get('id', '')}"
    return bool(name_bits(names) & _BOILERPLATE_BITS)


def is_named_like_menu(node: Node) -> bool:
    if node.tag in ("nav", "header", "footer"):
        return True
    names = node.attrs.get("class") if node.tag not in ("html", "body") else None
    return bool(names and name_bits(names) & _MENU_BITS)
