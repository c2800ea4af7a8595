"""Words in names, text and links that the model takes as features. None of them is a rule."""

import re
from functools import lru_cache

from ..page import Node

# Words in a class, id, role or tag.
NAMES = {
    "menu": "nav navbar navigation menu megamenu submenu dropdown toolbar topbar menubar navbox",
    "trail": "breadcrumb breadcrumbs crumbs trail pathway",
    "pager": "pagination pager paging prev next previous navheader navfooter pagenav",
    "header": "header masthead banner top head logo brand",
    "footer": "footer copyright colophon bottom contentinfo foot printfooter legal disclaimer",
    "sidebar": "sidebar side aside rail complementary secondary sphinxsidebar",
    "widget": "widget widgets module portlet",
    "overlay": "cookie cookies consent gdpr modal popup drawer offcanvas lightbox dialog overlay",
    "share": "share sharing sharedaddy social socials follow addthis like likes vote",
    "advert": "ad ads adv advert advertisement sponsor promo cta donate trust",
    "signup": "newsletter subscribe subscription signup login register feedback contact",
    "related": "related relatedposts recommended recommendations recommend recent popular "
    "trending upsell upsells similar more latest also other viewed bestsellers "
    "crosssell suggested readmore",
    "tags": "tags tag categories category cat catlinks keywords labels",
    "byline": "byline meta date time published posted info stats",
    "author": "author bio user profile avatar poster member username",
    "signature": "signature sig rank",
    "comment": "comment comments commentlist disqus",
    "review": "review reviews rating testimonial testimonials",
    "reply": "respond reply commentform",
    "thread": "topic thread forum message answer question postbody discussion posts",
    "main": "main primary",
    "article": "article entry post story blog news",
    "text": "content body text prose markdown rte richtext wysiwyg editor document",
    "summary": "description desc summary excerpt lead intro abstract standfirst subtitle hero",
    "facts": "details detail specs spec attributes features field fields infobox table recipe",
    "note": "note admonition callout warning tip footnote footnotes references quote",
    "panel": "tab tabs tabpanel accordion collapse faq panel toggle",
    "form": "form search filter filters facets sort sorting select option options",
    "action": "button btn cart actions action buy wishlist compare quantity qty edit tools links",
    "small": "hidden hide sr mobile print noprint sticky",
    "product": "product products",
    "price": "price prices amount money cost",
    "card": "card item teaser tile thumb",
    "list": "list grid listing results archive collection loop",
    "slider": "slider carousel swiper slick slide owl gallery",
    "figure": "figure caption figcaption image img photo credit",
    "title": "title heading headline name",
    "toc": "toc toctree contents",
}
# Parts of short blocks, in lower case.
PHRASES = {
    "legal": "rights reserved|©|privacy policy|terms of|terms and c|cookie|powered by|alle rechte|"
    "datenschutz|tous droits|derechos reservados|direitos reservados|diritti riservati|"
    "все права|版权所有|版權所有|免责声明|無断転載|무단 전재|جميع الحقوق|כל הזכויות",
    "appeal": "subscribe to|newsletter|sign up|follow us|contact us|affiliate|advertis|sponsored|"
    "support our|donate|free trial|abonn|suivez-nous|suscríb|síguenos|inscreva-se|iscriviti|"
    "подпи|реклама|关注我们",
    "control": "share|log in|login|sign in|add to|helpful|edit this|skip to|back to|sort by|"
    "compartir|partager|teilen|поделиться|分享|carrito|panier|warenkorb|корзин",
    "related": "related|also like|may also|might also|more from|read also|read next|recent|"
    "popular|latest|recommended|similar|relacionad|también|similaires|aussi|ähnlich|"
    "benzer|correlati|gerelateerd|zobacz|podobne|liên quan|похожие|также|по теме|"
    "相关|相關|推荐|関連",
    "more": "read more|continue reading|learn more|view all|leer más|lire la suite|weiterlesen|"
    "подробнее|далее|更多",
    "comments": "comment|repl|responses|thoughts on|says:|coment|komment|коммент|评论|コメント",
    "posted": "posted|published|updated|tags:|tagged|categor|filed under|joined|posts:|views",
    "pager": "previous|← | →|next|older|newer|anterior|siguiente|précédent|suivant|上一|下一",
}
# Parts of a link's target.
TARGETS = {
    "social": "facebook.|twitter.|//x.com|linkedin.|pinterest.|instagram.|whatsapp|t.me/|share",
    "index": "/tag|/categor|/archive|/topics/|/label/",
    "account": "login|signin|register|/account|cart|checkout|wishlist|privacy|terms|action=",
    "person": "/author|/user|/member|profile|/u/",
    "page": "/page/|page=|start=",
    "comment": "#comment|#respond|replytocom",
    "file": ".pdf|.zip|.tar|.doc|.jpg|.png",
}
# Words in the body's class, Open Graph's type and JSON-LD's types.
PAGE_KINDS = {
    "article": "article|single|blogposting",
    "product": "product",
    "listing": "archive|category|collection|itemlist|search",
    "thread": "forum|topic|thread|qapage|discussion",
    "home": "home|front",
}

_BITS = {word: 1 << bit for bit, words in enumerate(NAMES.values()) for word in words.split()}
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
# These describe a state or a topic: `has-sidebar`, `tag-social`, `md:ad-4`.
_NOT_A_NAME = re.compile(r"(?:^|[-_])(?:has|with|no|is|not|tag|category|without)[-_]|[:\[]")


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


_BOILERPLATE_GROUPS = "menu trail pager footer sidebar overlay share advert signup related comment"
_BOILERPLATE_BITS = sum(1 << list(NAMES).index(group) for group in _BOILERPLATE_GROUPS.split())


def is_named_like_boilerplate(box: Node) -> bool:
    names = f"{box.tag} {box.attrs.get('class', '')} {box.attrs.get('id', '')}"
    return bool(name_bits(names) & _BOILERPLATE_BITS)


_MENU_BITS = sum(1 << list(NAMES).index(group) for group in ("menu", "footer"))


def is_named_like_menu(node: Node) -> bool:
    if node.tag in ("nav", "header", "footer"):
        return True
    names = node.attrs.get("class") if node.tag not in ("html", "body") else None
    return bool(names and name_bits(names) & _MENU_BITS)
