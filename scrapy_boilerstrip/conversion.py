from .content.choice import choose
from .options import ConvertOptions
from .page.page import Page
from .markup.writer import clean_html
from .markup.renderers import find_renderer
from .result import ConvertResult


def convert(page, options=None, *, url=None):
    options = options or ConvertOptions()
    with Page(page, url, options) as p:
        c = choose(p, options)
        html = clean_html(p, c.roots, links=options.include_links, images=options.include_images)
    return ConvertResult(
        find_renderer(options.renderer)(html), html=html, warnings=[n.message for n in c.notices]
    )
